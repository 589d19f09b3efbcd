package outfile

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// lock has nothing to do: Windows refuses to remove a file that Go has open.
func lock(*os.File) {}

func removeUnlocked(path string) { _ = os.Remove(path) }

// keepGroup has nothing to do: a new file takes its rights from its folder.
func keepGroup(*os.File, fs.FileInfo) (kept bool) { return true }

// publish closes file and renames it, since Windows cannot rename an open file.
func publish(file *os.File, path string, replace bool) error {
	if err := file.Close(); err != nil {
		return err
	}
	from, err := windows.UTF16PtrFromString(file.Name())
	if err != nil {
		return err
	}
	to, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	flags := uint32(windows.MOVEFILE_WRITE_THROUGH)
	if replace {
		flags |= windows.MOVEFILE_REPLACE_EXISTING
	}
	return windows.MoveFileEx(from, to, flags)
}

// syncFolder has nothing to do: Windows cannot sync a folder, and publish writes through.
func syncFolder(string) error { return nil }
