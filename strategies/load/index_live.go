// index=live sends the rows in file order into a table that has its key. Nothing is
// needed first, but once the index outgrows the cache each row costs a random page.

package load

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/database/target"
)

func indexLive(j *job) (indexPlan, error) {
	return indexPlan{name: "live", fill: j.fillInFileOrder}, nil
}

func (j *job) fillInFileOrder(ctx context.Context) error {
	if cacher, ok := j.conn.(target.Cacher); ok && (j.existed || j.keyed()) {
		if err := cacher.GrowCache(ctx); err != nil {
			return err
		}
	}
	return j.fill(ctx, nil, j.read)
}
