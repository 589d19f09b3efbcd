package load

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

// streamTime ends a bulk statement, so that it meets no server's time limit and the places of its rows take little memory.
const streamTime = 2 * time.Second

// stream is the text of one bulk statement, which takes batch after batch. The server
// never waits for the next statement, and PostgreSQL reuses one small ring of buffers.
type stream struct {
	rows *batch.Rows
	text io.Reader
	// next hands back a batch that has been read, and returns another or nil.
	next func(read *batch.Rows) *batch.Rows

	// steps holds the distance from each row's place to the next, as varints.
	steps []byte
	last  batch.Place
	count int
}

func (s *stream) start(rows *batch.Rows) {
	if s.rows = rows; rows == nil {
		return
	}
	s.text, s.count = rows.TextReader(), s.count+rows.Len()
	for _, place := range rows.Places {
		s.steps, s.last = binary.AppendVarint(s.steps, int64(place-s.last)), place
	}
}

func (s *stream) Read(p []byte) (int, error) {
	for s.rows != nil {
		if n, err := s.text.Read(p); !errors.Is(err, io.EOF) {
			return n, err
		}
		s.start(s.next(s.rows))
	}
	return 0, io.EOF
}

// placeOf returns the place of a row, counting from 1.
func (s *stream) placeOf(row int64) (place batch.Place) {
	for steps := s.steps; row > 0; row-- {
		step, n := binary.Varint(steps)
		place, steps = place+batch.Place(step), steps[n:]
	}
	return place
}

// stream sends first, and then the batches that queue brings in time. It needs a database that names the row it refuses.
func (w *writer) stream(ctx context.Context, first *batch.Rows, queue <-chan *batch.Rows, done func(*batch.Rows)) error {
	deadline := time.After(streamTime)
	s := &stream{next: func(read *batch.Rows) (next *batch.Rows) {
		if done(read); w.job.BatchSize > 0 {
			return nil
		}
		select {
		case next = <-queue:
		case <-deadline:
		}
		return next
	}}
	s.start(first)
	stored, err := w.conn.(target.BulkLoader).Bulk(ctx, w.job.table, w.columns, s)
	if err == nil {
		err = confirm(s.count, stored, nil)
	}
	refusal, ok := errors.AsType[*target.RefusedError](err)
	switch {
	case !ok || !refusal.BadRow:
		return w.job.broken(err)
	case refusal.Row == 0:
		return w.refused(s.placeOf(1), s.count, err)
	}
	return w.refused(s.placeOf(refusal.Row), 1, err)
}
