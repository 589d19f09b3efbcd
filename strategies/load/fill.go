package load

import (
	"context"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// inFlightBytes bounds the batches that the connections hold between them, however long the rows are.
const inFlightBytes = 24 << 20

// A feed adds rows to a builder.
type feed func(ctx context.Context, out *batch.Builder) error

func (f feed) drain(ctx context.Context, out *batch.Builder) error {
	if err := f(ctx, out); err != nil {
		return err
	}
	return out.Flush()
}

// read is the feed of the input's rows in file order.
func (j *job) read(ctx context.Context, out *batch.Builder) error {
	return j.input.read(ctx, rules{fields: j.fields, noNUL: j.traits.NoNUL, points: j.points}, out)
}

// pipeline carries batches from feeds to connections. A feed waits while its connections are busy.
type pipeline struct {
	job      *job
	group    *errgroup.Group
	inFlight *semaphore.Weighted
	spares   chan *batch.Rows
}

// fill sends every feed's rows. The feeds divide the connections between them.
// If seen is set, it is shown each batch on the way.
func (j *job) fill(ctx context.Context, seen func(*batch.Rows) error, feeds ...feed) error {
	group, ctx := errgroup.WithContext(ctx)
	p := &pipeline{job: j, group: group, inFlight: semaphore.NewWeighted(inFlightBytes), spares: make(chan *batch.Rows, MaxConnections)}
	for i, f := range feeds {
		group.Go(func() error { return p.dispatch(ctx, f, seen, i == 0, j.insert.connections/len(feeds)) })
	}
	return group.Wait()
}

// dispatch runs one feed. It opens connections as batches come, so a small input needs only the job's own.
func (p *pipeline) dispatch(ctx context.Context, f feed, seen func(*batch.Rows) error, first bool, connections int) error {
	queue := make(chan *batch.Rows)
	defer close(queue)
	started := 0
	return f.drain(ctx, batch.NewBuilder(p.job.width(), p.job.limits(), func(rows *batch.Rows) (*batch.Rows, error) {
		if seen != nil {
			if err := seen(rows); err != nil {
				return nil, err
			}
		}
		if started < connections {
			own := first && started == 0
			started++
			p.group.Go(func() error { return p.write(ctx, own, queue) })
		}
		if err := p.inFlight.Acquire(ctx, weight(rows)); err != nil {
			return nil, err
		}
		return exchange(ctx, rows, queue, p.spares)
	}))
}

// exchange queues a full batch, and returns a spare one if there is any.
func exchange(ctx context.Context, full *batch.Rows, queue chan<- *batch.Rows, spares <-chan *batch.Rows) (*batch.Rows, error) {
	select {
	case queue <- full:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case spare := <-spares:
		return spare, nil
	default:
		return nil, nil
	}
}

// offer keeps a used batch for its memory, unless a huge row has stretched it.
func offer(spares chan<- *batch.Rows, used *batch.Rows) {
	if used.Size() < 2*fullBatchBytes {
		select {
		case spares <- used:
		default:
		}
	}
}

func weight(rows *batch.Rows) int64 { return int64(min(rows.Size(), inFlightBytes)) }

// write stores batches through the job's own connection or a new one.
func (p *pipeline) write(ctx context.Context, own bool, queue <-chan *batch.Rows) (err error) {
	j := p.job
	w := &writer{job: j, conn: j.conn, columns: j.columnNames()}
	if !own {
		if w.conn, err = connect.Target(ctx, j.db); err != nil {
			return option.Errorf("%w (a load with fewer %v needs fewer connections)", err, option.Name("Workers"))
		}
		defer w.conn.Close()
	}
	for rows := range queue {
		if j.insert.bulk && j.table.BulkNamesRows {
			err = w.transact(ctx, func() error { return w.stream(ctx, rows, queue, p.release) })
		} else if err = w.transact(ctx, func() error { return w.store(ctx, rows) }); err == nil {
			p.release(rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// release counts a batch as sent, and keeps its memory for another.
func (p *pipeline) release(rows *batch.Rows) {
	p.job.sent.Add(int64(rows.Len()))
	if p.job.Progress != nil {
		p.job.Progress(rows.Len())
	}
	p.inFlight.Release(weight(rows))
	offer(p.spares, rows)
}
