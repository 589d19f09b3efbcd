package datagen

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
)

// CheckDisk fails unless the disk that holds path, or will hold it, has room for so many more bytes.
func CheckDisk(path string, bytes int64) error {
	dir, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	for dir != filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	usage, err := disk.Usage(dir)
	if err != nil {
		return fmt.Errorf("find the free space in %s: %w", dir, err)
	}
	// Sizes are estimates, and a disk filled to the last byte harms other programs.
	if needed := uint64(bytes) + uint64(bytes)/20; needed > usage.Free {
		return fmt.Errorf("not enough disk in %s: about %s is needed and %s is free; choose a smaller size or another folder, or run 'bench clean'",
			dir, humanize.Bytes(needed), humanize.Bytes(usage.Free))
	}
	return nil
}

// contents sums up a file or folder well enough to notice that it was changed.
type contents struct {
	Files, Bytes int64
	Modified     int64 // the latest change to a file, in Unix nanoseconds
}

func contentsOf(path string) (contents, error) {
	var c contents
	err := filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		c.Files++
		c.Bytes += info.Size()
		c.Modified = max(c.Modified, info.ModTime().UnixNano())
		return nil
	})
	return c, err
}
