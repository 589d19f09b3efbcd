// fetch=memory: read every row, then start writing. It is the simplest way and frees the database
// soonest, but memory grows with the rows, and reading never overlaps writing.

package export

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

func fetchMemory(_ context.Context, r *reader, emit emitter) error {
	var batches []*snapshot.Batch
	err := r.all.run(r.conn, func(b *snapshot.Batch) error {
		batches = append(batches, b)
		return nil
	})
	if err != nil {
		return err
	}
	return emitAll(batches, emit)
}

func emitAll(batches []*snapshot.Batch, emit emitter) error {
	for _, b := range batches {
		if err := emit(b); err != nil {
			return err
		}
	}
	return nil
}
