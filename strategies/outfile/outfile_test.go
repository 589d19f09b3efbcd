package outfile_test

import (
	"errors"
	"fmt"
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
	must(t, start(t, filepath.Join(dir, "dead"), "half", false).Close()) // What kill -9 does.
	must(t, start(t, filepath.Join(dir, "next"), "", false).Commit())
	must(t, living.Commit())
	wantText(t, filepath.Join(dir, "living"), "alive")
	wantEntries(t, dir, "living", "next")
}
