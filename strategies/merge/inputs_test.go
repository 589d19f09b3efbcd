package merge_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/strategies/merge"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

func TestNaturalOrder(t *testing.T) {
	names := []string{
		"02.csv", "2.csv", "10.CSV", "19.csv", "100.csv", "99999999999999999999.csv", "100000000000000000000.csv",
		"a.csv", "a-2.csv", "a-10.csv", "B1x9.csv", "b1x10.csv", "c.csv",
	}
	pairs := []string{"notes.txt", "no", "._2.csv", "no", "sub.csv/3.csv", "no"}
	for _, name := range names {
		pairs = append(pairs, name, "name\n"+name+"\n")
	}
	got, _, err := mergeToText(t, merge.Options{}, writeTree(t, pairs...))
	must(t, err)
	if want := "name\n" + strings.Join(names, "\n") + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamedInputs(t *testing.T) {
	dir := writeTree(t, "d/2.csv", "a\n2\n", "d/10.csv", "a\n10\n", "e.txt", "a\ne\n")
	eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
		opts := merge.Options{Strategy: strategy, Stdin: strings.NewReader("a,b\nin,put"), Union: true}
		got, _, err := mergeToText(t, opts, filepath.Join(dir, "e.txt"), filepath.Join(dir, "d", "10.csv"), filepath.Join(dir, "d"), "-")
		must(t, err)
		if want := "a,b\ne,\n10,\n2,\nin,put\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestOrderOfNamedInputs(t *testing.T) {
	dir := writeTree(t, "2.csv", "n\n2\n", "10.csv", "n\n10\n", "d/2.csv", "n\nd2\n", "d/10.csv", "n\nd10\n", "d/e/notes.txt", "")
	t.Chdir(dir)
	must(t, os.Symlink(filepath.Join("d", "e"), "link"))
	for _, c := range []struct {
		paths, want, note string
		keep              bool
	}{
		{paths: "10.csv 2.csv", want: "n 2 10"},
		{paths: "d 2.csv", want: "n 2 d2 d10", note: "KeepOrder"},
		{paths: "d 10.csv 2.csv", keep: true, want: "n d2 d10 10 2"},
		{paths: "2.csv DIR/2.csv", keep: true, want: "n 2", note: "more than once"},
		{paths: "2.csv link/../2.csv", want: "n 2 d2"},
	} {
		paths := strings.Fields(c.paths)
		paths[1] = strings.Replace(paths[1], "DIR", dir, 1)
		got, result, err := mergeToText(t, merge.Options{KeepOrder: c.keep}, paths...)
		must(t, err)
		aboutSubfolders := func(m option.Message) bool { return strings.Contains(m.String(), "subfolders, such as e") }
		if slices.ContainsFunc(result.Notices, aboutSubfolders) != (paths[0] == "d") {
			t.Errorf("%s: got notes %q", c.paths, result.Notices)
		}
		notes := strings.Trim(fmt.Sprint(slices.DeleteFunc(result.Notices, aboutSubfolders)), "[]")
		if strings.Join(strings.Fields(got), " ") != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: got %q with notes %q", c.paths, got, notes)
		}
	}
}

func TestTitleInAPipeIsNoted(t *testing.T) {
	got, result, err := mergeToText(t, merge.Options{Stdin: strings.NewReader("Monday\na,b\n1,2\n")}, "-")
	if err != nil || got != "a,b\n1,2\n" || len(result.Notices) != 1 {
		t.Errorf("got %q, %+v and %v", got, result, err)
	}
}

func TestOutputIsNeverAnInput(t *testing.T) {
	dir := writeFiles(t, "a\n1\n")
	out := filepath.Join(dir, "all.csv")
	for _, force := range []bool{false, true} {
		_, err := merge.ToFile(t.Context(), []string{dir}, out, merge.Options{Force: force})
		must(t, err)
	}
	if _, err := merge.ToFile(t.Context(), []string{dir}, out, merge.Options{}); !errors.Is(err, outfile.ErrExists) {
		t.Errorf("without force: %v", err)
	}
	first := filepath.Join(dir, "1.csv")
	if _, err := merge.ToFile(t.Context(), []string{first, out}, first, merge.Options{Force: true}); err == nil {
		t.Error("a named input was replaced")
	}
	wantTree(t, dir, "1.csv", "a\n1\n", "all.csv", "a\n1\n")
}

func TestNoInput(t *testing.T) {
	dir := writeTree(t, "sub/notes.txt", "")
	if _, _, err := mergeToText(t, merge.Options{}, dir); !errors.Is(err, merge.ErrNoInput) {
		t.Errorf("got %v", err)
	}
	if _, err := merge.Each(t.Context(), dir, t.TempDir(), merge.Options{}, nil); !errors.Is(err, merge.ErrNoInput) {
		t.Errorf("got %v", err)
	}
}

func TestDailyReports(t *testing.T) {
	early := samples.Glob(t, "daily-reports/0[12]-*.csv")
	dir := filepath.Dir(early[0])
	eachStrategy(t, "", func(t *testing.T, strategy string) {
		text, _, err := mergeToText(t, merge.Options{Strategy: strategy}, early...)
		must(t, err)
		if rows := len(parse(t, text, ',')) - 1; rows != 814 || strings.LastIndex(text, bom) != 0 || strings.Count(text, "\r\n") != 815 {
			t.Errorf("got %d rows, %d BOMs and %d CRLFs", rows, strings.Count(text, bom), strings.Count(text, "\r\n"))
		}
		_, _, err = mergeToText(t, merge.Options{Strategy: strategy}, dir)
		if !errors.Is(err, merge.ErrColumns) || !strings.Contains(err.Error(), "03-01-2020.csv") {
			t.Errorf("got %v", err)
		}
		text, _, err = mergeToText(t, merge.Options{Strategy: strategy, Union: true}, dir)
		must(t, err)
		if rows := parse(t, text, ','); len(rows) != 940 || len(rows[0]) != 8 {
			t.Errorf("the union has %d rows under %q", len(rows)-1, rows[0])
		}
	})
}

func TestDecimalMarksAreNoted(t *testing.T) {
	for other, notices := range map[string]int{"k,v\nb,1.250\n": 1, "k,v\nb,1\n": 0, "v;k\n1,2;b\n": 0} {
		if _, result, err := mergeToText(t, merge.Options{}, writeFiles(t, "k;v\na;1,5\n", other)); err != nil || len(result.Notices) != notices {
			t.Errorf("%q: got %v and %v", other, result.Notices, err)
		}
	}
}

func TestProcsAreRestored(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	_, err := merge.ToFile(t.Context(), []string{writeFiles(t, "a,b\n"+numberedRows("x", 2<<20))}, filepath.Join(t.TempDir(), "out"), merge.Options{})
	if procs := runtime.GOMAXPROCS(0); err != nil || procs != 3 {
		t.Errorf("GOMAXPROCS is %d, not 3 (%v)", procs, err)
	}
}
