package spill

import "golang.org/x/sys/unix"

// inMemory reports whether the files in dir take memory, and so count against a memory cap.
func inMemory(dir string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && (fs.Type == unix.TMPFS_MAGIC || fs.Type == unix.RAMFS_MAGIC)
}
