// Package lessons embeds the pages of this folder, so that `bench explain` prints
// the very text that the docs hold.
package lessons

import "embed"

// Pages holds a TASK.md for each task.
//
//go:embed *.md
var Pages embed.FS

// Page returns the lessons of a built-in task.
func Page(task string) string {
	page, err := Pages.ReadFile(task + ".md")
	if err != nil {
		panic(err) // The pages are part of the program.
	}
	return string(page)
}
