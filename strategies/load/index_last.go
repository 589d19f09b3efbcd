// index=last fills a table without its key, and then has the database sort the rows
// and build the index in one pass. A duplicate shows only at the end, and SQLite and
// MySQL, which keep their rows in the index, write the whole table twice.

package load

import (
	"context"
	"fmt"
)

func indexLast(j *job) (indexPlan, error) {
	if j.existed {
		return indexPlan{}, refuse("index=last would have to drop the indexes of the existing table %q", j.name)
	}
	if !j.keyed() {
		return indexLive(j)
	}
	return indexPlan{name: "last", keyLast: true, fill: j.fillThenIndex}, nil
}

func (j *job) fillThenIndex(ctx context.Context) error {
	// The database can name a duplicate but not its line. The keys are set aside for that, and merged only if there is one.
	keys := j.newSorter(false)
	defer keys.Close()
	if err := j.fill(ctx, keys.add, j.read); err != nil {
		return err
	}
	err := j.conn.AddKey(ctx, j.table.Name, j.design)
	if err == nil {
		return nil
	}
	if isBadRow(err) {
		if duplicate := keys.findDuplicate(ctx); duplicate != nil {
			return duplicate
		}
	}
	return fmt.Errorf("%s: building the primary key: %w", j.input.name(), err)
}
