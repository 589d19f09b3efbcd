package form

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// collector is a destination for files that are all rewritten.
type collector struct {
	Destination
	rows bytes.Buffer
}

func (*collector) Buffer(size int64) ([]byte, int, error) {
	return make([]byte, size, size+Spare), int(size), nil
}

func (c *collector) Write(rows []byte) (int, error) { return c.rows.Write(rows) }

// The rewriter gives the same rows, so no other test would notice if this way always gave up.
func TestSmallFilesAreRewrittenInMemory(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte("a,b\nx,2\n"))
	_ = w.Close()
	for _, other := range []string{"b,a\n2,x\n", "a,b\r\nx,2", packed.String()} {
		dir := t.TempDir()
		for i, text := range []string{"a,b\n", other} {
			if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		inputs, _ := blocks.ListInputs(blocks.File(dir), blocks.ListOptions{})
		f, err := Settle(t.Context(), inputs, Options{})
		if err != nil {
			t.Fatal(err)
		}
		r, to := f.NewReader(), new(collector)
		err = r.Send(t.Context(), 1, to)
		// Parsing the header again would now fail.
		f.opts.Format.Quote = "invalid"
		if err == nil {
			err = r.Send(t.Context(), 1, to)
		}
		if r.Close(); err != nil || to.rows.String() != "x,2\nx,2\n" {
			t.Errorf("%q: got %q and %v", other, &to.rows, err)
		}
	}
}
