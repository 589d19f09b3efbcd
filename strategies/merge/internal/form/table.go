package form

import (
	"context"
	"errors"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A table is an input whose header has been parsed.
type table struct {
	*records.Reader
	headerKind textKind
}

func (f *Form) openTable(ctx context.Context, i int, format records.Format) (*table, error) {
	source := f.inputs.At(i)
	source.Inflate, format.Name = f.opts.Inflate, records.CSV
	const hints = 8 // names that help to find the header
	reader, err := records.Open(ctx, source, format, f.layout.Names[:min(len(f.layout.Names), hints)]...)
	if err != nil {
		return nil, err
	}
	if reader.Titles > 0 {
		f.titled.Store(true)
	}
	return &table{reader, kindOfHeader(reader.Header, format.Skip+reader.Titles+1)}, nil
}

// quoted reports whether the names in the header stand in quotes.
func (t *table) quoted() bool {
	return !t.NoQuotes && strings.HasPrefix(t.Header, `"`) && strings.HasSuffix(t.Header, `"`)
}

// decoded reports whether the text went through a decoder, which turns what it cannot read into U+FFFD.
func (t *table) decoded() bool { return !t.ValidText([]byte("\ufffd")) }

// evenRows reports whether every row must have exactly the table's fields.
func (t *table) evenRows() bool {
	return !t.Ragged && !t.SpareField && (t.Names == nil || t.Names[t.Fields-1] != "")
}

// scan hands do the rows, and fails at the first bad one.
func (t *table) scan(ctx context.Context, workers, blockSize int, columns []int, do func(b *records.Block) error) error {
	// Mapping is slower for small files, and would let memory follow the size of large ones.
	plan := blocks.Plan{Read: blocks.Read.Pick(axis.Choice{"read": "pread"}), Workers: workers, BlockSize: blockSize}
	_, err := t.Scan(ctx, records.Plan{Plan: plan}, columns, func(_ int, b *records.Block) error { return do(b) })
	if bad, ok := errors.AsType[*blocks.LineError](err); ok && option.Asks(err, "SkipBad") {
		return bad // without the advice to skip it, which a merge never does
	}
	return err
}

// check validates every row.
func (t *table) check(ctx context.Context, workers int) error {
	return t.scan(ctx, workers, 0, []int{0}, func(block *records.Block) error {
		for range block.Batches() {
			continue // Making the batch has checked it.
		}
		return nil
	})
}
