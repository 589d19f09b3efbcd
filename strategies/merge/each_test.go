package merge_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/merge"
)

func TestEach(t *testing.T) {
	root := writeTree(t,
		"bad/1.csv", "a,b\n1",
		"dev7/0102/2.csv", "a\n2\n", "dev7/0102/10.csv", "a\n10\n",
		"dev7/1.csv", "b\n1\n",
		"empty/notes.txt", "",
		"设备 8/x.CSV", "c;d\n1;2",
	)
	eachStrategy(t, "", func(t *testing.T, strategy string) {
		for _, workers := range []int{1, 2, 64} {
			out := t.TempDir()
			var failed []string
			summary, err := merge.Each(t.Context(), root, out, merge.Options{Strategy: strategy, Workers: workers}, func(d merge.Device) {
				if d.Err != nil {
					failed = append(failed, filepath.Base(d.Folder))
				}
			})
			summary.Strategy = ""
			if !errors.Is(err, merge.ErrCutOff) || fmt.Sprint(failed) != "[bad]" || summary != (merge.Summary{Merged: 3, Failed: 1, Files: 4, Bytes: 19}) {
				t.Errorf("got %+v, failures %q, error %v", summary, failed, err)
			}
			wantTree(t, out, "dev7/0102.csv", "a\n2\n10\n", "dev7.csv", "b\n1\n", "设备 8.csv", "c;d\n1;2\n")
		}
	})
}

func TestEachWithExistingOutputs(t *testing.T) {
	root := writeTree(t, "x/1.csv", "a\n1\n", "y/1.csv", "a\n2\n")
	for _, c := range []struct {
		opts merge.Options
		want merge.Summary
		x    string
	}{
		{merge.Options{}, merge.Summary{Merged: 1, Failed: 1, Files: 1, Bytes: 4}, "old"},
		{merge.Options{Resume: true}, merge.Summary{Merged: 1, Skipped: 1, Files: 1, Bytes: 4}, "old"},
		{merge.Options{Force: true}, merge.Summary{Merged: 2, Files: 2, Bytes: 8}, "a\n1\n"},
	} {
		out := writeTree(t, "x.csv", "old")
		c.want.Strategy = merge.Strategies().Best
		if got, err := merge.Each(t.Context(), root, out, c.opts, nil); got != c.want || (err != nil) != (got.Failed > 0) {
			t.Errorf("%+v: got %+v and %v", c.opts, got, err)
		}
		wantTree(t, out, "x.csv", c.x, "y.csv", "a\n2\n")
	}
}

func TestEachNeverReadsItsOutputs(t *testing.T) {
	root := filepath.Join(writeTree(t, "root/0.csv", "a\n0\n", "root/x/1.csv", "a\n1\n"), "root")
	must(t, os.Symlink(root, filepath.Join(root, "x", "loop")))
	must(t, os.Symlink(writeFiles(t, "a\n2\n"), filepath.Join(root, "linked")))
	out := filepath.Join(root, "z")
	for range 2 {
		_, err := merge.Each(t.Context(), root, out, merge.Options{Force: true, Workers: 1}, nil)
		must(t, err)
		wantTree(t, out, "linked.csv", "a\n2\n", "root.csv", "a\n0\n", "x.csv", "a\n1\n")
	}
	if n, err := merge.CountDevices(t.Context(), root, out); n != 3 {
		t.Errorf("counted %d devices: %v", n, err)
	}
	if _, err := merge.Each(t.Context(), root, root, merge.Options{}, nil); err == nil {
		t.Error("outputs were written among the inputs")
	}
}

func TestEachRefusesClashingOutputs(t *testing.T) {
	inputs := []string{"data/data/1.csv", "a\n1\n", "data/data/x/1.csv", "a\n2\n", "data/x.csv", "a\n3\n"}
	dir := writeTree(t, inputs...)
	if got, _ := merge.Each(t.Context(), filepath.Join(dir, "data"), dir, merge.Options{Force: true}, nil); got.Failed != 2 {
		t.Errorf("got %+v", got)
	}
	wantTree(t, dir, append(inputs, "data.csv", "a\n1\n")...)
}

func TestEachKeepsLinksFromMixingInputsAndOutputs(t *testing.T) {
	for link, target := range map[string]string{
		"out/d":              "root/d",
		"out/d.csv":          "root/d/1.csv",
		"root/old":           "out/kept",
		"root/all":           "out",
		"root/d/1/again.csv": "out/kept/1.csv",
	} {
		dir := writeTree(t, "root/d/1.csv", "a\n1\n", "root/d/1/x.csv", "a\n2\n", "out/kept/1.csv", "a\n3\n")
		must(t, os.Symlink(filepath.Join(dir, target), filepath.Join(dir, link)))
		got, _ := merge.Each(t.Context(), filepath.Join(dir, "root"), filepath.Join(dir, "out"), merge.Options{Force: true}, nil)
		if got.Failed != 1 {
			t.Errorf("%s: got %+v", link, got)
		}
		must(t, os.Remove(filepath.Join(dir, link)))
		wantTree(t, filepath.Join(dir, "root"), "d/1/x.csv", "a\n2\n", "d/1.csv", "a\n1\n")
	}
}

func TestEachStopsWhenCancelled(t *testing.T) {
	root, out := writeTree(t, "x/1.csv", "a\n1\n", "y/1.csv", "a\n2\n"), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := merge.Each(ctx, root, out, merge.Options{Workers: 1}, func(merge.Device) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantTree(t, out, "x.csv", "a\n1\n")
}
