package datagen

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// syncTree syncs dir's whole file system, which is far quicker than a sync for each of many files.
func syncTree(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(os.NewSyscallError("syncfs", unix.Syncfs(int(f.Fd()))), f.Close())
}
