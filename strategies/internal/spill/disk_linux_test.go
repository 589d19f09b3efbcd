package spill

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestDefaultAvoidsTmpfs(t *testing.T) {
	const tmpfs = "/dev/shm"
	if !inMemory(tmpfs) {
		t.Fatal(tmpfs, "is not taken for memory")
	}
	t.Setenv("TMPDIR", tmpfs)
	for path, wantTmpfs := range map[string]bool{"": false, tmpfs: true} {
		file, err := (&Dir{Path: path}).Create()
		if err != nil {
			t.Fatal(err)
		}
		at, err := os.Readlink(fmt.Sprint("/proc/self/fd/", file.file.Fd()))
		if err != nil || strings.HasPrefix(at, tmpfs) != wantTmpfs {
			t.Errorf("with the path %q, the file is %s (%v)", path, at, err)
		}
		file.Close()
	}
	// The tests' own folder is on a disk.
	if t.Setenv("TMPDIR", "."); DefaultPath() != "." {
		t.Errorf("a folder on disk gave way to %s", DefaultPath())
	}
}
