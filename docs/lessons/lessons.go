// Package lessons embeds the pages of this folder, so that `bench explain` prints
// the very text that the docs hold.
package lessons

import "embed"

// Pages holds a TASK.md for each task.
//
//go:embed *.md
var Pages embed.FS
