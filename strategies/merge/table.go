package merge

import (
	"context"
	"errors"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A table is an input whose header has been parsed.
type table struct {
	*records.Reader
	file *input // nil for a stream
}

// openTable parses the header of an input. Call done after the last use of the table.
func (m *merger) openTable(ctx context.Context, i int) (t *table, done func(), err error) {
	if s := m.inputs.stream(i); s != nil {
		if s.table == nil {
			reader, err := records.Open(ctx, s.source, m.opts.format(), m.form.wanted()...)
			if err != nil {
				return nil, nil, explainNUL(err)
			}
			s.table = m.newTable(reader, nil)
		}
		return s.table, func() {}, nil
	}
	in, err := m.inputs.open(i)
	if err != nil {
		return nil, nil, err
	}
	if t, err = m.tableOf(ctx, in, m.opts.format()); err != nil {
		in.close()
		return nil, nil, err
	}
	return t, func() { t.Close(); in.close() }, nil
}

// tableOf parses the header of an open file. Closing the table leaves the file open.
func (m *merger) tableOf(ctx context.Context, in *input, format records.Format) (*table, error) {
	source, err := in.source()
	if err != nil {
		return nil, err
	}
	reader, err := records.Open(ctx, source, format, m.form.wanted()...)
	if err != nil {
		return nil, explainNUL(err)
	}
	return m.newTable(reader, in), nil
}

func (m *merger) newTable(reader *records.Reader, file *input) *table {
	if reader.Titles > 0 {
		m.notef("lines above a header were taken for a title and left out; --header takes each file's first line as its header")
	}
	return &table{Reader: reader, file: file}
}

// explainNUL replaces the advice to name an encoding, which a merge does not take.
func explainNUL(err error) error {
	if bad, ok := errors.AsType[*blocks.LineError](err); ok && errors.Is(err, blocks.ErrEncoding) {
		return &blocks.LineError{Input: bad.Input, Line: bad.Line, Err: errors.New(
			"the header holds a NUL byte: the file is damaged, not CSV, or UTF-16 with no byte order mark; remove it, or save it as UTF-8")}
	}
	return err
}

// quoted reports whether the names in the header stand in quotes.
func (t *table) quoted() bool {
	return strings.HasPrefix(t.Header, `"`) && strings.HasSuffix(t.Header, `"`)
}

// scan hands do the rows, in blocks of about blockSize, and fails at the first bad one.
func (t *table) scan(ctx context.Context, workers, blockSize int, columns []int, do func(worker int, b *records.Block) error) error {
	if size, known := t.Size(); known && size < int64(blockSize) {
		workers = 1
	}
	plan, err := scanPlan(workers, blockSize)
	if err != nil {
		return err
	}
	_, err = t.Scan(ctx, plan, columns, do)
	if bad, ok := errors.AsType[*blocks.LineError](err); ok {
		return bad // without the advice to skip it, which a merge never does
	}
	return err
}

func scanPlan(workers, blockSize int) (records.Plan, error) {
	choice := axis.Choice{"read": "pread", "fanout": "errgroup", "parse": "simd"}
	if workers == 1 {
		choice["fanout"] = "serial"
	}
	return records.NewPlan(choice, workers, blockSize)
}

// check validates every row.
func (t *table) check(ctx context.Context) error {
	return t.scan(ctx, 1, blocks.DefaultBlockSize, []int{0}, func(_ int, block *records.Block) error {
		for range block.Batches() {
			continue // Making the batch has checked it.
		}
		return nil
	})
}
