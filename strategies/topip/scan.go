package topip

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A batch is the addresses of a few thousand lines at most. Whoever receives one may overwrite it.
type batch struct {
	v4 []uint32
	v6 []address.Addr
}

// A sink takes batches. Calls overlap only if their workers differ.
type sink func(worker int, b *batch) error

// scan hands the addresses of all inputs to do, and counts the lines anew.
func (j *job) scan(ctx context.Context, do sink) error {
	readers := make([]*reader, j.plan.Workers)
	readerOf := func(worker int) *reader {
		if readers[worker] == nil {
			readers[worker] = &reader{job: j, worker: worker, do: do, field: j.position(), after: []byte(j.After)}
		}
		return readers[worker]
	}
	scan := j.scanLines
	if j.isTable() {
		scan = j.scanTable
	}
	if err := scan(ctx, readerOf); err != nil {
		return explainLimit(err, j.plan)
	}
	j.lines = lineCounts{}
	for _, r := range readers {
		if r != nil {
			j.lines.add(r.lines)
		}
	}
	return nil
}

// A reader is one worker's means of turning text into batches.
type reader struct {
	*job
	worker int
	do     sink
	field  int
	after  []byte
	lines  lineCounts

	batch                  batch
	starts, fields, others []uint32
	cells                  []byte
}

// resize gives a buffer the length n. One that has to grow comes back as zeros.
func resize[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n, n+n/4)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

// addUsual starts the batch with the fields at starts that are quick to read, and returns the indexes of the others.
func (r *reader) addUsual(text []byte, starts []uint32) (others []uint32) {
	others = resize(&r.others, len(starts))
	switch {
	case len(r.after) > 0:
		for i := range others {
			others[i] = uint32(i)
		}
	case r.countKnown != nil:
		others = r.countKnown(text, starts, others[:0])
		r.lines.Counted += int64(len(starts) - len(others))
	default:
		r.batch.v4, others = r.parser.Quads(text, starts, resize(&r.batch.v4, len(starts)), others)
	}
	return others
}

// add puts the address of a field in the batch, if it has one.
func (r *reader) add(field []byte) bool {
	var addr address.Addr
	var ok bool
	if len(r.after) > 0 {
		addr, ok = r.parser.After(field, r.after)
	} else {
		addr, ok = r.parser.Parse(field)
	}
	switch {
	case !ok:
	case addr.Is4():
		r.batch.v4 = append(r.batch.v4, uint32(addr.Lo))
	default:
		r.batch.v6 = append(r.batch.v6, addr)
	}
	return ok
}

// flush hands on the batch, and empties it.
func (r *reader) flush() error {
	r.lines.Counted += int64(len(r.batch.v4) + len(r.batch.v6))
	r.Prefix.mask(&r.batch)
	err := r.do(r.worker, &r.batch)
	r.batch.v4, r.batch.v6 = r.batch.v4[:0], r.batch.v6[:0]
	return err
}
