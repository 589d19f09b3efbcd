// count=sort: sort the addresses, on disk if need be, and count each run of equal
// ones, as sort | uniq -c does. It needs no hash and fears no skew, but it puts
// every line in order when only equal ones need to meet.

package topip

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func countSorted(ctx context.Context, j *job) (report, error) {
	sorter := extsort.New(j.dir, j.budget.counting, j.plan.Workers)
	j.onRelease(sorter.Close)
	err := j.scan(ctx, func(worker int, b *batch) error {
		var key [16]byte
		for _, number := range b.v4 {
			if err := sorter.Add(worker, binary.BigEndian.AppendUint32(key[:0], number), nil); err != nil {
				return err
			}
		}
		for _, addr := range b.v6 {
			key = addr.As16()
			if err := sorter.Add(worker, key[:], nil); err != nil {
				return err
			}
		}
		return nil
	})
	return func(ctx context.Context, to *ranking) error {
		ranges, err := sorter.Sort(ctx, j.plan.Workers)
		if err != nil {
			return err
		}
		return j.each(ctx, len(ranges), func(_, i int) error {
			return offerTo(to, func(r *ranker[address.Addr]) error { return countRepeats(ranges[i], r) })
		})
	}, err
}

func countRepeats(rows *extsort.Rows, ranker *ranker[address.Addr]) error {
	var key []byte
	for more := rows.Next(); more; {
		key = append(key[:0], rows.Key()...)
		var count uint64
		for ; more && bytes.Equal(rows.Key(), key); more = rows.Next() {
			count++
		}
		if len(key) == 4 {
			ranker.Offer(address.From4(binary.BigEndian.Uint32(key)), count)
		} else {
			ranker.Offer(address.From16([16]byte(key)), count)
		}
	}
	return rows.Err()
}
