// Package lessons embeds the pages of this folder, so that `bench explain` prints
// the very text that the docs hold.
package lessons

import "embed"

// Pages holds a TASK.md for each task, and the lectures.
//
//go:embed *.md
var Pages embed.FS

// Lectures returns the lectures on the classic questions, by the axis that each is about.
func Lectures() map[string]string {
	return map[string]string{"read": Page("read"), "table": Page("table"), "fanout": Page("fanout")}
}

// Page returns the lessons of a built-in task.
func Page(task string) string {
	page, err := Pages.ReadFile(task + ".md")
	if err != nil {
		panic(err) // The pages are part of the program.
	}
	return string(page)
}
