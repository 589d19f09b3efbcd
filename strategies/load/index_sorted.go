// index=sorted sorts the rows by key first, so that each lands on the index page of
// the one before, and each connection gets a range of keys to itself. Nothing is sent
// until all is read, and a large input needs its own size in temporary disk.

package load

import (
	"context"
)

func indexSorted(j *job) (indexPlan, error) {
	if j.orderMatters() {
		return indexPlan{}, refuse("index=sorted would change the order in which the ids, triggers or foreign keys of %q see the rows", j.name)
	}
	if !j.keyed() {
		return indexLive(j)
	}
	return indexPlan{name: "sorted", fill: j.fillInKeyOrder}, nil
}

func (j *job) orderMatters() bool { return j.existed && (j.table.Numbered || j.table.Reactive) }

func (j *job) fillInKeyOrder(ctx context.Context) error {
	sorter := j.newSorter(true)
	defer sorter.Close()
	if err := sorter.addAll(ctx, j.read); err != nil {
		return err
	}
	// Every range holds a few rows of its own, so huge rows get fewer ranges.
	parts := min(j.insert.connections, 1+sorter.total/fullBatchBytes, max(1, inFlightBytes/sorter.largest/3))
	ranges, err := sorter.ranges(ctx, parts)
	if err != nil {
		return err
	}
	return j.fill(ctx, nil, ranges...)
}
