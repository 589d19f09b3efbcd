package export

import (
	"context"
	"math"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// run is a batch of rows that belong to one sheet.
type run struct {
	*snapshot.Batch
	// before counts the export's earlier rows.
	before int64
	// newSheet says that the sheet so far is full.
	newSheet bool
}

// feed gives a workbook's rows. After the last, it gives a run with no batch.
type feed func() (run, error)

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

// part returns the feed of the next workbook, which must be used up before the one after.
func (q *queue) part() feed {
	rows, partRows, sheetRows := 0, q.opts.RowsPerFile, q.opts.sheetRows
	if q.opts.Workbook {
		partRows = math.MaxInt
	}
	return func() (run, error) {
		if rows == partRows {
			return run{}, nil
		}
		b, err := q.peek()
		if err != nil || b.Rows() == 0 {
			return run{}, err
		}
		if room := min(partRows-rows, sheetRows-rows%sheetRows); b.Rows() > room {
			b = b.Cut(room)
		} else {
			q.head = &snapshot.Batch{Columns: b.Columns}
		}
		next := run{b, q.taken, rows > 0 && rows%sheetRows == 0}
		rows += b.Rows()
		q.taken += int64(b.Rows())
		if q.opts.Progress != nil {
			q.opts.Progress(b.Rows())
		}
		return next, nil
	}
}

// each gives use every run.
func (next feed) each(use func(run) error) error {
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

// collect reads a feed into memory, and returns one that gives the same runs.
func (next feed) collect() (feed, error) {
	var runs []run
	err := next.each(func(r run) error {
		runs = append(runs, r)
		return nil
	})
	return func() (r run, _ error) {
		if len(runs) > 0 {
			r, runs[0], runs = runs[0], run{}, runs[1:]
		}
		return r, nil
	}, err
}
