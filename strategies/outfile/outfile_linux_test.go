package outfile_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bulkbench/bulkbench/strategies/outfile"
)

func TestForceKeepsTheGroup(t *testing.T) {
	groups, _ := os.Getgroups()
	if os.Geteuid() == 0 {
		groups = []int{4242}
	}
	if groups = slices.DeleteFunc(groups, func(g int) bool { return g == os.Getegid() }); len(groups) == 0 {
		t.Skip("needs a user with a second group")
	}
	path := filepath.Join(t.TempDir(), "out")
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, os.Chown(path, -1, groups[0]))
	must(t, os.Chmod(path, 0o660))
	must(t, start(t, path, "new", true).Commit())
	var now unix.Stat_t
	if must(t, unix.Stat(path, &now)); int(now.Gid) != groups[0] || now.Mode&0o777 != 0o660 {
		t.Errorf("group %d and mode %o, want %d and 660", now.Gid, now.Mode&0o777, groups[0])
	}
}

func TestKeepsNoSpacePastTheEnd(t *testing.T) {
	const size = outfile.WritebackStep + 1
	path := filepath.Join(t.TempDir(), "out")
	must(t, start(t, path, strings.Repeat("x", size), false).Commit())
	var now unix.Stat_t
	if must(t, unix.Stat(path, &now)); now.Size != size || now.Blocks*512 > size+outfile.WritebackStep*3/4 {
		t.Errorf("%d bytes in %d blocks, want %d bytes", now.Size, now.Blocks, size)
	}
}
