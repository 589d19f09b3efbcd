// index=last fills a table without its key, and then has the database sort the rows
// and build the index in one pass. A duplicate shows only at the end, and SQLite and
// MySQL, which keep their rows in the index, write the whole table twice.

package load

import (
	"context"
	"fmt"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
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
	// The database can name a duplicate but not its line. For that, files are read again. A pipe's keys are set aside now.
	keys := j.newSorter(false)
	defer keys.Close()
	var setAside func(*batch.Rows) error
	if !j.rereadable() {
		setAside = func(rows *batch.Rows) error { return keys.add(0, rows) }
	}
	if err := j.fill(ctx, setAside, j.read); err != nil {
		return err
	}
	err := j.conn.AddKey(ctx, j.table.Name, j.design)
	if err == nil {
		return nil
	}
	if isBadRow(err) && (setAside != nil || j.reopenInput(ctx) == nil && keys.addAll(ctx, j.read) == nil) {
		if duplicate := keys.findDuplicate(ctx); duplicate != nil {
			return duplicate
		}
	}
	return fmt.Errorf("%s: building the primary key: %w", j.input.name(), err)
}
