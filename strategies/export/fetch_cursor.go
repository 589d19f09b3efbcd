// fetch=cursor: one query, read no faster than the encoders take its rows. The database does the
// least work, any order will do, and only a few batches are in memory. One connection is its limit.

package export

import "context"

func fetchCursor(_ context.Context, r *reader, emit emitter) error {
	return r.all.run(r.conn, emit)
}
