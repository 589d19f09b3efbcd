package shard_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

// A row is a record of the test's task, which lists them all with their lines, and fails at one that says "bad".
type row struct {
	File int
	Line int64
	Text string
}

type listing struct{ rows []row }

// quotedRecords frames CSV in which a quote opens a field only at its start.
func quotedRecords(data []byte) (length, lines int) {
	quoted, seen := false, 0
	for i, c := range data {
		switch {
		case c == '"' && (quoted || i == length || data[i-1] == ',' || data[i-1] == '"'):
			quoted = !quoted
		case c == '\n':
			if seen++; !quoted {
				length, lines = i+1, seen
			}
		}
	}
	return length, lines
}

func scanRows(ctx context.Context, source blocks.Source) (shard.Partial[[]row], error) {
	list, err := blocks.ListInputs(source, blocks.ListOptions{})
	if err != nil {
		return nil, err
	}
	l := new(listing)
	return l, list.Each(ctx, blocks.Plan{Workers: 1}, func(file int, source blocks.Source, plan blocks.Plan) error {
		in, err := blocks.Open(ctx, source, "")
		if err != nil {
			return err
		}
		defer in.Close()
		return in.Scan(ctx, plan, quotedRecords, func(_ int, b *blocks.Block) error {
			r := csv.NewReader(bytes.NewReader(b.Data))
			r.LazyQuotes, r.FieldsPerRecord = true, -1
			for fields, err := r.Read(); err == nil; fields, err = r.Read() {
				line, _ := r.FieldPos(0)
				found := row{file, b.Line + int64(line) - 1, strings.Join(fields, "|")}
				if fields[0] == "bad" {
					return &blocks.LineError{Input: in.Name, Line: found.Line, Err: errors.New("a bad row")}
				}
				l.rows = append(l.rows, found)
			}
			return nil
		})
	})
}

func (l *listing) Write(_ context.Context, _ io.Writer, shares []io.Writer, _ bool) (err error) {
	for i, w := range shares {
		mine := slices.DeleteFunc(slices.Clone(l.rows), func(r row) bool { return len(r.Text)%len(shares) != i })
		if len(mine) > 0 {
			err = errors.Join(err, gob.NewEncoder(w).Encode(mine))
		}
	}
	return err
}

func (l *listing) Merge(_ context.Context, _ io.Reader, shares []io.Reader) error {
	for _, r := range shares {
		var rows []row
		if err := gob.NewDecoder(r).Decode(&rows); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		l.rows = append(l.rows, rows...)
	}
	return nil
}

func (l *listing) Result(_ context.Context, line func(int64) int64) ([]row, error) {
	for i := range l.rows {
		l.rows[i].Line = line(l.rows[i].Line)
	}
	slices.SortFunc(l.rows, func(a, b row) int { return (a.File-b.File)<<32 + int(a.Line-b.Line) })
	return l.rows, nil
}

func (*listing) Close() {}

type fixture struct {
	shard.Job[[]row]
	*testing.T
	inputs, parts string
	// scans counts those that got as far as their rows.
	scans *int
}

func newFixture(t *testing.T, files map[string]string) fixture {
	f := fixture{T: t, inputs: t.TempDir(), parts: t.TempDir(), scans: new(int)}
	for name, text := range files {
		f.write(name, text)
	}
	f.Store, f.Label = shard.Dir(f.parts), shard.Label{Task: "list"}
	f.Scan = func(ctx context.Context, part *shard.Part) (shard.Partial[[]row], error) {
		partial, err := scanRows(ctx, part.Of(blocks.File(f.inputs)))
		if err == nil && len(partial.(*listing).rows) > 0 {
			*f.scans++
		}
		return partial, err
	}
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) write(name, text string) {
	data := bytes.NewBufferString(text)
	if strings.HasSuffix(name, ".gz") {
		data = new(bytes.Buffer)
		z := gzip.NewWriter(data)
		_, err := io.WriteString(z, text)
		f.must(errors.Join(err, z.Close()))
	}
	f.must(os.WriteFile(filepath.Join(f.inputs, name), data.Bytes(), 0o666))
}

func (f fixture) runAll(count int) {
	f.Helper()
	for index := count; index > 0; index-- {
		if err := f.Job.Run(f.Context(), shard.Shard{Index: index, Count: count}); !errors.Is(err, shard.ErrDeferred) {
			f.must(err)
		}
	}
}

func (f fixture) combined(count int) string {
	rows, _, err := f.Combine(f.Context(), count)
	return fmt.Sprint(rows, err)
}

func (f fixture) alone() string {
	partial, err := f.Scan(f.Context(), nil)
	if err != nil {
		return fmt.Sprint([]row(nil), err)
	}
	return fmt.Sprint(partial.Result(f.Context(), func(line int64) int64 { return line }))
}

// The fields are chosen to mislead the guess of where a record starts.
func randomCSV(random *rand.Rand) string {
	fields := []string{"a", "bcd", "", `5"`, `"x"`, "\"\n\"", "\",\nbad,\n,\"", "\"p\nq\"\"\n\"", `""`}
	var text strings.Builder
	for range random.IntN(30) {
		if random.IntN(150) == 0 {
			text.WriteString("bad,")
		}
		fmt.Fprintf(&text, "%s,%s\n", fields[random.IntN(len(fields))], fields[random.IntN(len(fields))])
	}
	return strings.TrimSuffix(text.String(), []string{"", "\n"}[random.IntN(2)])
}

func TestShardsGiveWhatOneProcessDoes(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		files := map[string]string{}
		for i := range 1 + random.IntN(3) {
			files[fmt.Sprint(i, []string{".csv", ".csv", ".csv.gz"}[random.IntN(3)])] = randomCSV(random)
		}
		f, count := newFixture(t, files), []int{1, 2, 3, 7, 25}[seed%5]
		f.runAll(count)
		want := f.alone()
		for range 2 { // The second time, the seams have been mended.
			if got := f.combined(count); got != want {
				t.Fatalf("%d shards of %q give\n%s\nwant\n%s", count, files, got, want)
			}
		}
		if strings.HasSuffix(want, "<nil>") {
			next := shard.Dir(t.TempDir())
			for index := 1; index <= 3; index++ {
				f.must(f.CombineShare(t.Context(), count, shard.Shard{Index: index, Count: 3}, next))
			}
			if f.Store = next; f.combined(3) != want {
				t.Fatalf("combining %q in shards gives\n%s\nwant\n%s", files, f.combined(3), want)
			}
		}
	}
}

func TestOrdinaryQuotedLinesAreReadOnce(t *testing.T) {
	f := newFixture(t, map[string]string{"1.csv": strings.Repeat("7,\"Dear \"\"Ann\"\",\nhello,\nand goodbye\",\"\"\n", 5000)})
	f.runAll(16)
	if f.combined(16); *f.scans != 16 {
		t.Errorf("16 shards took %d scans", *f.scans)
	}
	if f.runAll(16); *f.scans != 16 {
		t.Errorf("finished shards were scanned again")
	}
}

func TestCombineRefusesWhatDoesNotBelong(t *testing.T) {
	second := func(f fixture) string { return filepath.Join(f.parts, "shard-2-of-5.partial") }
	for want, spoil := range map[string]func(f fixture){
		": 2-4 of 5": func(f fixture) {
			for index := 2; index <= 4; index++ {
				f.must(os.Remove(filepath.Join(f.parts, fmt.Sprintf("shard-%d-of-5.partial", index))))
			}
		},
		"shard-2-of-5.partial is damaged": func(f fixture) { f.must(os.Truncate(second(f), 30)) },
		"holds shard 1/5": func(f fixture) {
			f.must(os.Rename(filepath.Join(f.parts, "shard-1-of-5.partial"), second(f)))
			f.must(f.Job.Run(f.Context(), shard.Shard{Index: 1, Count: 5}))
		},
		"1.csv has changed":           func(f fixture) { f.write("1.csv", "another,text\n") },
		"other names, sizes or times": func(f fixture) { f.write("2.csv", "a,new file\n") },
		"made by 'list --key=b'": func(f fixture) {
			f.Label.Options = []string{"--key=b"}
			f.must(f.Job.Run(f.Context(), shard.Shard{Index: 2, Count: 5}))
		},
	} {
		f := newFixture(t, map[string]string{"1.csv": strings.Repeat("a,b\n", 100)})
		f.runAll(5)
		spoil(f)
		if got := f.combined(5); !strings.Contains(got, want) {
			t.Errorf("got %.200s, want an error with %q", got, want)
		}
		if f.runAll(5); f.combined(5) != f.alone() {
			t.Errorf("%s: running the shards again does not mend it: %.200s", want, f.combined(5))
		}
	}
}

func TestNoChangedByteGoesUnnoticed(t *testing.T) {
	f := newFixture(t, map[string]string{"1.csv": "a,b\nc,d\n"})
	f.runAll(1)
	path := filepath.Join(f.parts, "shard-1-of-1.partial")
	whole, err := os.ReadFile(path)
	f.must(err)
	for i := range whole {
		changed := slices.Clone(whole)
		changed[i] ^= 0x10
		f.must(os.WriteFile(path, changed, 0o666))
		if _, _, err := f.Combine(t.Context(), 1); err == nil {
			t.Fatalf("byte %d was changed, and the result was taken", i)
		}
	}
}

func TestLargeSharesSurviveTheOverflowFile(t *testing.T) {
	f := newFixture(t, map[string]string{"1.csv": strings.Repeat("a,"+strings.Repeat("b", 999)+"\nc,"+strings.Repeat("d", 500)+"\n", 400)})
	if f.runAll(2); f.combined(2) != f.alone() {
		t.Error("the results differ")
	}
}
