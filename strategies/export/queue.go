package export

import (
	"context"
	"math"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// sheetBatch is a batch of rows that belong to one sheet.
type sheetBatch struct {
	*snapshot.Batch
	// before counts the export's earlier rows.
	before int64
	// newSheet says that the sheet so far is full.
	newSheet bool
}

// rowIterator gives a workbook's rows. After the last, it gives a sheetBatch with no batch.
type rowIterator func() (sheetBatch, error)

// queue carries batches from the fetcher, and cuts them where sheets and parts end.
// It is short, so a slow writer holds the fetcher back.
type queue struct {
	ctx     context.Context
	batches chan *snapshot.Batch
	opts    Options

	head  *snapshot.Batch
	taken int64
}

const queueBatches = 16

func newQueue(ctx context.Context, opts Options) *queue {
	return &queue{ctx: ctx, batches: make(chan *snapshot.Batch, queueBatches), opts: opts}
}

func (q *queue) put(b *snapshot.Batch) error {
	select {
	case q.batches <- b:
	case <-q.ctx.Done():
	}
	return q.ctx.Err()
}

// end says that every row has been put. A fetcher that fails must cancel the context instead.
func (q *queue) end() { close(q.batches) }

// peek returns the next batch that has rows. At the end it returns an empty one, for its columns.
func (q *queue) peek() (*snapshot.Batch, error) {
	for q.head == nil || q.head.Rows() == 0 {
		b, err := receive(q.ctx, q.batches)
		if err != nil {
			return nil, err
		}
		if b == nil {
			break
		}
		q.head = b
	}
	return q.head, nil
}

// part returns the rows of the next workbook, which must be used up before the one after.
func (q *queue) part() rowIterator {
	rows, partRows, sheetRows := 0, q.opts.RowsPerFile, q.opts.sheetRows
	if q.opts.Workbook {
		partRows = math.MaxInt
	}
	return func() (sheetBatch, error) {
		if rows == partRows {
			return sheetBatch{}, nil
		}
		b, err := q.peek()
		if err != nil || b.Rows() == 0 {
			return sheetBatch{}, err
		}
		if room := min(partRows-rows, sheetRows-rows%sheetRows); b.Rows() > room {
			b = b.Cut(room)
		} else {
			q.head = &snapshot.Batch{Columns: b.Columns}
		}
		next := sheetBatch{b, q.taken, rows > 0 && rows%sheetRows == 0}
		rows += b.Rows()
		q.taken += int64(b.Rows())
		if q.opts.Progress != nil {
			q.opts.Progress(b.Rows())
		}
		return next, nil
	}
}

// each gives use every batch.
func (next rowIterator) each(use func(sheetBatch) error) error {
	for {
		r, err := next()
		if err != nil || r.Batch == nil {
			return err
		}
		if err := use(r); err != nil {
			return err
		}
	}
}

// collect reads the rows into memory, and returns an iterator that gives the same batches.
func (next rowIterator) collect() (rowIterator, error) {
	var batches []sheetBatch
	err := next.each(func(r sheetBatch) error {
		batches = append(batches, r)
		return nil
	})
	return func() (r sheetBatch, _ error) {
		if len(batches) > 0 {
			r, batches[0], batches = batches[0], sheetBatch{}, batches[1:]
		}
		return r, nil
	}, err
}

// receive takes a value from c, or the zero value if c is closed, unless ctx ends first.
func receive[T any](ctx context.Context, c <-chan T) (value T, err error) {
	select {
	case value = <-c:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}
