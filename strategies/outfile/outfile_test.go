package outfile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/outfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, path, text string, force bool) *outfile.File {
	t.Helper()
	out, err := outfile.Create(path, force)
	must(t, err)
	t.Cleanup(out.Discard)
	_, err = out.Write([]byte(text))
	must(t, err)
	return out
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got, _ := fs.Glob(os.DirFS(dir), "*"); !slices.Equal(got, want) {
		t.Errorf("folder holds %q, want %q", got, want)
	}
}

func TestAppearsOnlyAtCommit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "设备 1", "out.csv")
	out := start(t, path, "whole", false)
	out.Reserve(0, 1<<20)
	out.StartWriteback(0, 5)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before Commit: %v", err)
	}
	must(t, out.Commit())
	out.Discard()
	wantText(t, path, "whole")
	wantEntries(t, filepath.Dir(path), "out.csv")
}

func TestDiscardLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	start(t, filepath.Join(dir, "a", "b", "out"), "half", false).Discard()
	wantEntries(t, dir)
}

func TestReplacesOnlyWithForce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	if _, err := outfile.Create(path, false); !errors.Is(err, outfile.ErrExists) {
		t.Errorf("got %v, want ErrExists", err)
	}
	start(t, path, "half", true).Discard()
	wantText(t, path, "old")
	must(t, start(t, path, "new", true).Commit())
	wantText(t, path, "new")
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("a private file became %v", info.Mode())
	}
}

func TestForceKeepsLinksAndFolders(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Symlink(target, link))
	must(t, start(t, link, "new", true).Commit())
	wantText(t, target, "new")
	for _, path := range []string{dir, dir + "/new/", ""} {
		if _, err := outfile.Create(path, true); err == nil {
			t.Errorf("Create(%q) succeeded", path)
		}
	}
}

func TestOneOfManyRacersWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "out")
	var winners, winner atomic.Int32
	var racers sync.WaitGroup
	for i := range int32(16) {
		racers.Go(func() {
			out, err := outfile.Create(path, false)
			if err == nil {
				fmt.Fprint(out, i)
				err = out.Commit()
			}
			if err == nil {
				winners.Add(1)
				winner.Store(i)
			} else if !errors.Is(err, outfile.ErrExists) {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	if winners.Load() != 1 {
		t.Errorf("%d writers succeeded", winners.Load())
	}
	wantText(t, path, fmt.Sprint(winner.Load()))
	wantEntries(t, filepath.Dir(path), "out")
}

func TestSweepsTheDeadAndSparesTheLiving(t *testing.T) {
	dir := t.TempDir()
	living := start(t, filepath.Join(dir, "living"), "alive", false)
	must(t, start(t, filepath.Join(dir, "dead"), "half", false).Descriptor().Close()) // What kill -9 does.
	must(t, start(t, filepath.Join(dir, "next"), "", false).Commit())
	must(t, living.Commit())
	wantText(t, filepath.Join(dir, "living"), "alive")
	wantEntries(t, dir, "living", "next")
}

func TestFolderAppearsWholeAndIsNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "new", "out")
	if err := outfile.WriteFolder(path, func(string) error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want the error of fill", err)
	}
	wantEntries(t, dir)
	fill := func(hidden string) error {
		start(t, filepath.Join(dir, "new", "sweeper"), "", false).Discard()
		return os.WriteFile(filepath.Join(hidden, "a"), []byte("whole"), 0o600)
	}
	must(t, outfile.WriteFolder(path, fill))
	wantText(t, filepath.Join(path, "a"), "whole")
	if err := outfile.WriteFolder(path, fill); !errors.Is(err, outfile.ErrExists) {
		t.Errorf("got %v, want ErrExists", err)
	}
	wantEntries(t, filepath.Dir(path), "out")
}

func TestSweepsTheFolderOfADeadWriter(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, ".bulkbench-A.partial"), nil, 0o600))
	must(t, os.MkdirAll(filepath.Join(dir, ".bulkbench-A.partial-folder", "half"), 0o777))
	must(t, outfile.WriteFolder(filepath.Join(dir, "next"), func(string) error { return nil }))
	wantEntries(t, dir, "next")
}
