package datagen

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// tinyTree is a folder of one file. It counts how often it is made.
type tinyTree struct {
	Text  string
	Bytes int64
	made  *atomic.Int32
	fail  error
}

func newTinyTree(text string) tinyTree { return tinyTree{Text: text, made: new(atomic.Int32)} }

func (s tinyTree) Info() Info { return Info{Name: "tree", Bytes: s.Bytes} }

func (s tinyTree) WriteTree(_ context.Context, dir string, answers Answers) (int64, error) {
	s.made.Add(1)
	return 1, errors.Join(
		os.WriteFile(filepath.Join(dir, "a"), []byte(s.Text), 0o666),
		answers.Save("right", func(w *bufio.Writer) error { return w.WriteByte('!') }),
		s.fail,
	)
}

func getFixture(t *testing.T, c Cache, spec Spec) *Fixture {
	t.Helper()
	f, err := c.Get(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func mustDo(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func TestRunsShareOneFixture(t *testing.T) {
	cache, spec := Cache{Dir: filepath.Join(t.TempDir(), "数据 folder")}, newTinyTree("abc")
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			f, err := cache.Get(t.Context(), spec)
			if err != nil || f.Bytes != 3 || f.Files != 1 || f.Rows != 1 || !pathExists(f.Answers.Path("right")) {
				t.Errorf("got %+v, %v", f, err)
				return
			}
			f.Close()
		})
	}
	runs.Wait()
	if spec.made.Load() != 1 {
		t.Errorf("made %d times", spec.made.Load())
	}
}

// unfinishedFolder is named like one that a killed run leaves.
const unfinishedFolder = ".bulkbench-DEAD.partial-folder"

func TestDamagedFixtureIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(*Fixture) error{
		"cut short":   func(f *Fixture) error { return os.Truncate(filepath.Join(f.Path, "a"), 1) },
		"lost answer": func(f *Fixture) error { return os.Remove(f.Answers.Path("right")) },
		"killed": func(f *Fixture) error {
			return os.Rename(filepath.Dir(f.Path), filepath.Join(filepath.Dir(f.Path), "..", unfinishedFolder))
		},
	} {
		cache, spec := Cache{Dir: t.TempDir()}, newTinyTree("abc")
		mustDo(t, damage(getFixture(t, cache, spec)))
		if f := getFixture(t, cache, spec); f.Bytes != 3 || spec.made.Load() != 2 {
			t.Errorf("%s: %d bytes, made %d times", name, f.Bytes, spec.made.Load())
		}
	}
}

func TestFailureLeavesNothing(t *testing.T) {
	failing, huge := newTinyTree("abc"), newTinyTree("abc")
	failing.fail, huge.Bytes = errFull, 1<<60
	for want, spec := range map[string]tinyTree{"full": failing, "not enough disk": huge} {
		cache := Cache{Dir: t.TempDir()}
		if _, err := cache.Get(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, err := contentsOf(cache.Dir); err != nil || left.Bytes != 0 {
			t.Errorf("%s: left %+v, %v", want, left, err)
		}
	}
	if huge.made.Load() != 0 {
		t.Error("wrote before checking the disk")
	}
}

func TestCleanRemovesOnlyItsOwnUnusedEntries(t *testing.T) {
	cache := Cache{Dir: t.TempDir()}
	busy, idle := getFixture(t, cache, newTinyTree("busy")), getFixture(t, cache, newTinyTree("idle"))
	scratch, discard, err := cache.Scratch(t.Context())
	mustDo(t, err, idle.Close(), getFixture(t, cache, newTinyTree("busy")).Remove())
	stay := []string{busy.Path, scratch}
	for _, name := range []string{"peers/duckdb", "fixtures/mine.csv", "fixtures/mine", "fixtures/mine.in-use"} {
		path := filepath.Join(cache.Dir, name)
		mustDo(t, os.MkdirAll(path, 0o777))
		stay = append(stay, path)
	}

	done, err := cache.Clean()
	if err != nil || done.Removed != 1 || done.InUse != 2 || done.Bytes == 0 || pathExists(idle.Path) {
		t.Errorf("got %+v, %v", done, err)
	}
	for _, path := range stay {
		if !pathExists(path) {
			t.Errorf("%s is gone", path)
		}
	}
	if err := discard(); err != nil || pathExists(scratch) {
		t.Errorf("the scratch folder stays: %v", err)
	}
}

func TestScratchSweepsWhatKilledRunsLeft(t *testing.T) {
	cache := Cache{Dir: t.TempDir()}
	cached := getFixture(t, cache, newTinyTree("abc"))
	killed, err := cache.acquire(t.Context(), scratchPrefix+strings.Repeat("00", idBytes))
	mustDo(t, err)
	mustDo(t, os.Mkdir(killed.dir, 0o777), killed.use.Close(), cached.Close())
	unfinished := filepath.Join(filepath.Dir(killed.dir), unfinishedFolder)
	mustDo(t, os.Mkdir(unfinished, 0o777))

	_, discard, err := cache.Scratch(t.Context())
	mustDo(t, err)
	if pathExists(killed.dir) || !pathExists(cached.Path) {
		t.Errorf("old scratch folder there: %v; fixture there: %v", pathExists(killed.dir), pathExists(cached.Path))
	}
	if pathExists(unfinished) {
		t.Error("the unfinished fixture stays")
	}
	mustDo(t, discard())
}
