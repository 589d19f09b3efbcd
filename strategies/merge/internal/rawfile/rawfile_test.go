package rawfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/rawfile"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderWith(t testing.TB, text []byte) string {
	folder := t.TempDir() + string(filepath.Separator)
	must(t, os.WriteFile(folder+"a", text, 0o600))
	return folder
}

func TestFollowsTheFolder(t *testing.T) {
	one, two := folderWith(t, []byte("1")), folderWith(t, []byte("2"))
	var f rawfile.File
	defer f.CloseFolder()
	for _, c := range [][3]string{{one, "a", "1"}, {two, "a", "2"}, {"", one + "a", "1"}, {two, "a", "2"}} {
		must(t, f.Open(c[0], c[1]))
		text := make([]byte, f.Size)
		if must(t, f.Fill(text, 0)); string(text) != c[2] {
			t.Errorf("%s holds %q, want %q", f.Path(), text, c[2])
		}
		if err := f.Fill(text, 1); !errors.Is(err, blocks.ErrShrank) {
			t.Errorf("past the end: %v", err)
		}
		f.Close()
	}
	if err := f.Open(filepath.Join(two, "gone")+string(filepath.Separator), "a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("in a folder that is gone: %v", err)
	}
}

func BenchmarkTinyFile(b *testing.B) {
	text := make([]byte, 1000)
	folder := folderWith(b, text)
	b.Run("rawfile", func(b *testing.B) {
		var f rawfile.File
		defer f.CloseFolder()
		for b.Loop() {
			if err := errors.Join(f.Open(folder, "a"), f.Fill(text, 0)); err != nil {
				b.Fatal(err)
			}
			f.Close()
		}
	})
	b.Run("os", func(b *testing.B) {
		for b.Loop() {
			f, openErr := os.Open(folder + "a")
			_, statErr := f.Stat()
			_, readErr := f.ReadAt(text, 0)
			if err := errors.Join(openErr, statErr, readErr, f.Close()); err != nil {
				b.Fatal(err)
			}
		}
	})
}
