//go:build unix

package outfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// lock marks file as in use until it is closed or its process dies. Where
// the file system has no locks, removeUnlocked gets none either and removes nothing.
func lock(file *os.File) {
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX), unix.EINTR) {
		continue
	}
}

func removeUnlocked(path string) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}

// keepGroup gives file the group of old, and its owner too if we may.
func keepGroup(file *os.File, old fs.FileInfo) (kept bool) {
	was := old.Sys().(*syscall.Stat_t)
	return file.Chown(int(was.Uid), int(was.Gid)) == nil || file.Chown(-1, int(was.Gid)) == nil
}

// publish renames file and closes it, in that order so that it is locked for as long as it is hidden.
func publish(file *os.File, path string, replace bool) error {
	defer file.Close()
	if replace {
		return os.Rename(file.Name(), path)
	}
	err := renameExclusive(file.Name(), path)
	if !unsupported(err) {
		return err
	}
	// NFS lacks that call, but a new link never replaces a file either.
	if err := os.Link(file.Name(), path); err != nil {
		return err
	}
	return os.Remove(file.Name())
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if errors.Is(err, fs.ErrPermission) {
		return nil // A drop box can be written to, but not opened.
	} else if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !unsupported(err) {
		return err
	}
	return nil
}

func unsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}
