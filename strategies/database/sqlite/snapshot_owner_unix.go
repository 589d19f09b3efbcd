//go:build unix

package sqlite

import (
	"os"
	"syscall"
)

func snapshotIsOurs(file os.FileInfo) bool {
	return int(file.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
