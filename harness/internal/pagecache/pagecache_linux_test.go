package pagecache

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestEvictAndWarm(t *testing.T) {
	dir := t.TempDir()
	var system unix.Statfs_t
	if err := unix.Statfs(dir, &system); err != nil || system.Type == unix.TMPFS_MAGIC || system.Type == unix.OVERLAYFS_SUPER_MAGIC {
		t.Skip("the temporary folder is not directly on a disk")
	}
	for name, size := range map[string]int{"empty": 0, "odd": 5000, "large": 4 << 20} {
		if err := os.WriteFile(filepath.Join(dir, name), make([]byte, size), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	files, err := List([]string{dir})
	if err != nil || files.Bytes != 5000+4<<20 {
		t.Fatal(files, err)
	}
	// The first time, the pages are still dirty.
	for range 2 {
		if cached, err := files.Evict(t.Context()); err != nil || cached > 0.1 {
			t.Errorf("%v is cached after Evict (%v)", cached, err)
		}
		if cached, err := files.Warm(t.Context()); err != nil || cached < 0.9 {
			t.Errorf("%v is cached after Warm (%v)", cached, err)
		}
	}
}
