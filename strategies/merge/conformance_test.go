package merge_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// mixedFiles has files from a row to several chunks long, some in other forms.
func mixedFiles(t *testing.T) (dir, want string) {
	var texts []string
	merged := []byte("name,n\n")
	sizes := []int{1, 0, 16<<10 - 300, 16 << 10, 100_000, 1, 1_100_000, 2_200_000}
	for i := range 150 {
		rows := numberedRows(fmt.Sprint("file", i), 500)
		if i < len(sizes) {
			rows = numberedRows(fmt.Sprint("file", i), sizes[i])
		}
		merged = append(merged, rows...)
		switch text := "name,n\n" + rows; i % 3 {
		case 0:
			texts = append(texts, strings.TrimSuffix(text, "\n"))
		case 1:
			texts = append(texts, strings.ReplaceAll(text, "\n", "\r\n"))
		default:
			texts = append(texts, text)
		}
	}
	return writeFiles(t, texts...), string(merged)
}

func TestEveryStrategyAndWorkerCount(t *testing.T) {
	dir, want := mixedFiles(t)
	eachStrategy(t, "", func(t *testing.T, strategy string) {
		counts := []int{1, 3, 64}
		if strings.Contains(strategy, "serial") {
			counts = counts[:1]
		}
		for _, workers := range counts {
			opts, out := merge.Options{Strategy: strategy, Workers: workers}, t.TempDir()
			result, err := merge.ToFile(t.Context(), []string{dir}, filepath.Join(out, "all.csv"), opts)
			must(t, err)
			wantTree(t, out, "all.csv", want)
			if result.Bytes != int64(len(want)) {
				t.Errorf("%d workers: counted %d bytes of %d", workers, result.Bytes, len(want))
			}
		}
		if got, _, err := mergeToText(t, merge.Options{Strategy: strategy, Workers: 5}, dir); err != nil || got != want {
			t.Errorf("a writer got %d bytes of %d, or others: %v", len(got), len(want), err)
		}
	})
}

func TestOutputsAroundChunkEdges(t *testing.T) {
	for _, size := range []int{1<<20 - 1, 1 << 20, 1<<20 + 1, 2 << 20} {
		text := "a\n" + strings.Repeat("x", size-3) + "\n"
		dir, out := writeFiles(t, text), t.TempDir()
		_, err := merge.ToFile(t.Context(), []string{dir}, filepath.Join(out, "all.csv"), merge.Options{})
		must(t, err)
		wantTree(t, out, "all.csv", text)
	}
}

func TestFailingWriter(t *testing.T) {
	dir, want := mixedFiles(t)
	errFull := errors.New("disk full")
	eachStrategy(t, "", func(t *testing.T, strategy string) {
		for _, room := range []int{0, len(want) / 2, len(want) - 1} {
			w := writerFunc(func(p []byte) (int, error) {
				if room -= len(p); room < 0 {
					return 0, errFull
				}
				return len(p), nil
			})
			if _, err := merge.ToWriter(t.Context(), []string{dir}, w, merge.Options{Strategy: strategy}); !errors.Is(err, errFull) {
				t.Errorf("got %v", err)
			}
		}
	})
}

// throughPipe merges into a pipe, which even the zero-copy strategies write to,
// and calls meanwhile when the merge is under way and held up by it.
func throughPipe(ctx context.Context, t *testing.T, dir, strategy string, meanwhile func()) error {
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	w.Fd() // Makes it block, like a shell's pipe.
	merged := make(chan error, 1)
	go func() {
		defer w.Close()
		_, err := merge.ToWriter(ctx, []string{dir}, w, merge.Options{Strategy: strategy, Workers: 2})
		merged <- err
	}()
	_, err = io.CopyN(io.Discard, r, 100)
	must(t, err)
	meanwhile()
	_, err = io.Copy(io.Discard, r)
	must(t, err)
	return <-merged
}

func TestFileThatShrinks(t *testing.T) {
	text := "name,n\n" + numberedRows("x", 8<<20)
	eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
		for _, size := range []int{len(text) / 2, len(text) - 1} {
			dir := writeFiles(t, text)
			err := throughPipe(t.Context(), t, dir, strategy, func() { must(t, os.Truncate(filepath.Join(dir, "1.csv"), int64(size))) })
			if !errors.Is(err, blocks.ErrShrank) {
				t.Errorf("cut to %d bytes: got %v", size, err)
			}
		}
	})
}

func TestCancellation(t *testing.T) {
	dir := writeFiles(t, "name,n\n"+numberedRows("x", 8<<20))
	eachStrategy(t, "", func(t *testing.T, strategy string) {
		ctx, cancel := context.WithCancel(t.Context())
		if err := throughPipe(ctx, t, dir, strategy, cancel); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		out := t.TempDir()
		if _, err := merge.ToFile(ctx, []string{dir}, filepath.Join(out, "all.csv"), merge.Options{Strategy: strategy}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		wantTree(t, out)
	})
}

func TestRefusedCallIsNoted(t *testing.T) {
	dir := writeFiles(t, "a\n1\n", "a\n2\n")
	eachStrategy(t, "copy_file_range/fanout=serial", func(t *testing.T, strategy string) {
		out := writeTree(t, "log", "before\n")
		file, err := os.OpenFile(filepath.Join(out, "log"), os.O_WRONLY|os.O_APPEND, 0)
		must(t, err)
		defer file.Close()
		result, err := merge.ToWriter(t.Context(), []string{dir}, file, merge.Options{Strategy: strategy})
		must(t, err)
		wantTree(t, out, "log", "before\na\n1\n2\n")
		if len(result.Notices) != 1 || !strings.Contains(result.Notices[0].String(), "copy_file_range was refused") {
			t.Errorf("notes: %q", result.Notices)
		}
	})
}

// However encoding/csv saves a table in pieces, merging them gives the table back.
func TestPiecesOfATable(t *testing.T) {
	names := []string{"id", "note", "città"}
	field := rapid.StringOfN(rapid.SampledFrom([]rune("a1é ,;\t\"\n")), 0, 5, -1)
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		want := [][]string{names}
		var paths []string
		for i := range rapid.IntRange(1, 4).Draw(r, "files") {
			var text strings.Builder
			w, order := csv.NewWriter(&text), []int{0, 1, 2}
			if i > 0 {
				w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(r, "delimiter")
				order = rapid.Permutation(order).Draw(r, "order")
			}
			rows := rapid.SliceOfN(rapid.SliceOfN(field, 3, 3), 0, 4).Draw(r, "rows")
			for _, row := range append([][]string{names}, rows...) {
				must(t, w.Write([]string{row[order[0]], row[order[1]], row[order[2]]}))
			}
			w.Flush()
			saved := rapid.SampledFrom([]string{"", bom}).Draw(r, "mark") + text.String()
			saved = saved[:len(saved)-rapid.IntRange(0, 1).Draw(r, "unended")]
			paths, want = append(paths, filepath.Join(dir, fmt.Sprint(i))), append(want, rows...)
			must(t, os.WriteFile(paths[i], []byte(saved), 0o666))
		}
		strategy := rapid.SampledFrom([]string{"", "copy=csv", "copy=lines", "copy=mmap"}).Draw(r, "strategy")
		text, _, err := mergeToText(t, merge.Options{Strategy: strategy, Format: records.Format{Quote: `"`, Header: true}}, paths...)
		if err != nil {
			r.Fatal(err)
		}
		if got := parse(t, strings.TrimPrefix(text, bom), ','); !reflect.DeepEqual(got, want) {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}
