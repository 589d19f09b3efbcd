//go:build !unix

package sqlite

import "os"

// snapshotIsOurs is true on Windows, where a new file takes its permissions from its folder.
func snapshotIsOurs(os.FileInfo) bool { return true }
