// Onebrc prints the minimum, mean and maximum of each station in a file of lines such as "Oslo;12.3".
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A station counts in tenths of a degree, so its sum is exact.
type station struct{ min, max, sum, count int64 }

func merge(s *station, other station) {
	s.min, s.max, s.sum, s.count = min(s.min, other.min), max(s.max, other.max), s.sum+other.sum, s.count+other.count
}

type stations = *groups.Values[station]

func main() {
	ctx := context.Background()
	format := records.Format{NoHeader: true, Delimiter: ';', Decimal: '.'}
	table := must(records.OpenTable(ctx, blocks.Files(os.Args[1:]...), format, records.Field{Name: "1"}, records.Field{Name: "2"}))
	defer table.Close()
	all := must(groups.New(groups.Options{}, groups.NewValues(station{min: math.MaxInt64, max: math.MinInt64}, merge)))
	defer all.Close()

	must(table.Scan(ctx, records.Plan{}, func(worker int, block *records.Block) (err error) {
		var tenths []int64
		update := func(s stations, rows, ids []uint32) {
			for i, id := range ids {
				if t := tenths[rows[i]]; t != records.Missing {
					merge(&s.Of[id], station{t, t, t, 1})
				}
			}
		}
		for batch := range block.Batches() {
			tenths = batch.Fixed(1, 1, tenths)
			if err := all.Add(worker, groups.Batch[stations]{Keys: batch.Columns[0].Fields, Len: batch.Len, Update: update}); err != nil {
				return err
			}
		}
		return nil
	}))

	lines := must(all.Rank(ctx, 0, func(r *groups.Ranker, part groups.Part[stations]) (err error) {
		for id := 0; id < part.Len && err == nil; id++ {
			if s := part.State.Of[id]; s.count > 0 {
				mean := math.Floor(float64(s.sum)/float64(s.count) + 0.5)
				err = r.Add(part.Keys.Text(id), fmt.Appendf(nil, "%.1f/%.1f/%.1f", float64(s.min)/10, mean/10, float64(s.max)/10))
			}
		}
		return err
	}))
	for lines.Next() {
		fmt.Printf("%s=%s\n", lines.Key(), lines.Value())
	}
	must(lines, lines.Err())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
