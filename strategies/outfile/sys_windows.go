package outfile

import (
	"os"

	"golang.org/x/sys/windows"
)

// hold has nothing to do: Windows refuses to remove a file that Go has open.
func hold(*os.File) {}

func removeUnheld(path string) { _ = os.Remove(path) }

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
