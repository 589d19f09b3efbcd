package blocks

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// zipped takes pairs of a name and its content.
func zipped(pairs ...string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for pair := range slices.Chunk(pairs, 2) {
		member, _ := w.Create(pair[0])
		_, _ = io.WriteString(member, pair[1])
	}
	_ = w.Close()
	return archive.String()
}

// enterTree makes files from pairs of a path and its content, in a new working directory.
func enterTree(t *testing.T, pairs ...string) {
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(pairs, 2) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(pair[0]), 0o700), os.WriteFile(pair[0], []byte(pair[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// readInOrder joins the lines of all inputs with spaces.
func readInOrder(t *testing.T, l *List, plan Plan) (string, error) {
	var text []byte
	plan = plan.WithDefaults()
	busy := make([]atomic.Bool, plan.Workers)
	err := l.Each(t.Context(), plan, func(_ int, source Source, plan Plan) error {
		return scanLines(t.Context(), source, plan, func(worker int, b *Block) error {
			if busy[worker].Swap(true) {
				t.Errorf("two scans use worker %d", worker)
			}
			defer busy[worker].Store(false)
			return b.InOrder(func() error {
				text = append(text, b.Data...)
				return nil
			})
		})
	})
	return strings.Join(strings.Fields(string(text)), " "), err
}

func TestListInputs(t *testing.T) {
	enterTree(t,
		"d/10.CSV", "10", "d/2.csv.gz", gzipped("2"), "d/notes.txt", "notes", "d/._2.csv", "twin", "d/.hidden", "hidden", "d/sub/1.csv", "sub",
		"d/3.zip", zipped("x/", "", "x/b10.csv", "b10", "x/b9.csv.gz", gzipped("b9"), "__MACOSX/x/._b10.csv", "twin", "x/c.txt", "c"),
		"logs/a.log", "a", "logs/a.log.1", "a1", "twice/1.csv", "1", "twice/1.csv.gz", gzipped("1"),
		"book.zip", zipped("[Content_Types].xml", ""), "cut.zip", zipped("a.csv", "a")[:40], "nested.zip", zipped("in.zip", zipped("a.csv", "a")),
	)
	output, _ := os.Stat("d/10.CSV")
	csv := []string{".csv"}
	for _, c := range []struct {
		paths         string
		options       ListOptions
		want, notices string
	}{
		{paths: "d", options: ListOptions{Extensions: csv}, want: "2 b9 b10 10"},
		{paths: "d", want: "2 b9 b10 c 10 notes", notices: "subfolders"},
		{paths: "d/3.zip", options: ListOptions{Extensions: csv, OrAll: true}, want: "b9 b10", notices: "were not read: 1, such as x/c.txt"},
		{paths: "logs", options: ListOptions{Extensions: csv, OrAll: true}, want: "a a1"},
		{paths: "logs/a.log.1 d/notes.txt logs/a.log", want: "a1 notes a"},
		{paths: "logs/a.log.1 d/notes.txt logs/a.log", options: ListOptions{Sort: true}, want: "notes a a1", notices: "KeepOrder"},
		{paths: "logs/a.log.1 d/../logs", want: "a1 a", notices: "a.log.1 is named more than once"},
		{paths: "d/3.zip ./d/3.zip", want: "b9 b10 c", notices: "more than once"},
		{paths: "d", options: ListOptions{Extensions: csv, Output: output}, want: "2 b9 b10", notices: "is the output"},
		{paths: "d/10.CSV", options: ListOptions{Output: output}, want: "cannot be an input too"},
		{paths: "logs", options: ListOptions{Extensions: csv}, want: "no input files in logs"},
		{paths: "d", options: ListOptions{Extensions: csv, Mention: true}, want: "2 b9 b10 10", notices: "such as notes.txt"},
		{paths: "logs", options: ListOptions{Extensions: csv, Mention: true}, want: "no input files in logs"},
		{paths: "twice", want: "holds both 1.csv and 1.csv.gz"},
		{paths: "book.zip", want: "xlsx workbook"},
		{paths: "cut.zip", want: "cut off or damaged"},
		{paths: "nested.zip", want: "in.zip is a zip archive"},
	} {
		var got, notices string
		l, err := ListInputs(Files(strings.Fields(c.paths)...), c.options)
		if err == nil {
			notices = fmt.Sprint(l.Notices)
			got, err = readInOrder(t, l, Plan{Workers: 3})
		}
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) || !strings.Contains(notices, c.notices) {
			t.Errorf("%s, %+v: got %q, %v, %s", c.paths, c.options, got, err, notices)
		}
	}
	if _, err := ListInputs(Files("logs", "missing"), ListOptions{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path: %v", err)
	}
}

func TestEachKeepsTheOrderAcrossFiles(t *testing.T) {
	var pairs, want []string
	for i := range 30 {
		name, text := fmt.Sprintf("d/%d", i), ""
		for line := range 1 + i%7*i {
			want = append(want, fmt.Sprintf("%d.%d", i, line))
			text += want[len(want)-1] + "\n"
		}
		if i%4 == 0 {
			name, text = name+".gz", gzipped(text)
		}
		pairs = append(pairs, name, text)
	}
	enterTree(t, append(pairs, "bad/1.gz", gzipped(strings.Repeat("a\n", 5000))[:50], "bad/2.gz", "")...)
	everyPlan(t, 16, func(t *testing.T, plan Plan) {
		l, _ := ListInputs(File("d"), ListOptions{})
		if got, err := readInOrder(t, l, plan); err != nil || got != strings.Join(want, " ") {
			t.Errorf("got %.100s, %v", got, err)
		}
		l, _ = ListInputs(Files("d", "bad"), ListOptions{})
		if _, err := readInOrder(t, l, plan); !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), "1.gz") {
			t.Errorf("got %v, want the error of the earlier file", err)
		}
	})
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"02.csv", "2.csv", "10.CSV", "99999999999999999999", "100000000000000000000", "a/z", "a.csv", "a-2.csv", "a-10.csv", "B1x9", "b1x10"}
	if got := slices.SortedFunc(slices.Values(slices.Sorted(slices.Values(want))), CompareNatural); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzNaturalOrder(f *testing.F) {
	f.Add("a2.csv", "a10.csv", "A02.csv")
	f.Add("1/9", "01.9", "001")
	f.Add("x019", "x100", "x20")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		names := []string{a, b, c}
		slices.SortFunc(names, CompareNatural)
		for i, x := range names {
			for _, y := range names[i+1:] {
				if order := CompareNatural(x, y); order > 0 || (order == 0) != (x == y) || order != -CompareNatural(y, x) {
					t.Fatalf("%q are in no order: %q to %q gives %d", names, x, y, order)
				}
			}
		}
	})
}

func TestProgressEndsAtTheStoredSize(t *testing.T) {
	text := strings.Repeat("a line\n", 1000)
	enterTree(t, "d/1", "\ufeff"+text, "d/2.gz", gzipped(text), "d/3.zip", zipped("4", text, "5.gz", gzipped(text)))
	source := File("d")
	source.Progress = new(Progress)
	l, err := ListInputs(source, ListOptions{})
	if err == nil {
		_, err = readInOrder(t, l, Plan{BlockSize: 100})
	}
	want := int64(3 + 2*len(text) + 2*len(gzipped(text)))
	if total, known := source.Progress.Total(); err != nil || !known || total != want || source.Progress.Done() != want {
		t.Errorf("%d of %d, want %d: %v", source.Progress.Done(), total, want, err)
	}
}
