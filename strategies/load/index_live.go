// index=live sends the rows in file order into a table that has its key. Nothing is
// needed first, but once the index outgrows the cache each row costs a random page.

package load

import "context"

func indexLive(ctx context.Context, j *job) (func(context.Context) error, error) {
	return j.fillInFileOrder, j.stage(ctx, true)
}

func (j *job) fillInFileOrder(ctx context.Context) error {
	if j.appending() || j.key != nil {
		if err := j.conn.ExpectScatter(ctx); err != nil {
			return err
		}
	}
	return j.fill(ctx, nil, j.read)
}
