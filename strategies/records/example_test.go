package records_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Sum a column over two files that differ in form.
func ExampleTable_Scan() {
	ctx := context.Background()
	source := blocks.Join( // For files and folders, use blocks.Files(paths...).
		blocks.Stream("monday", strings.NewReader("city,sold\nOslo,12.50\nRome,30\n")),
		blocks.Stream("tuesday", strings.NewReader("Sold;City\n0,25;Oslo\n;Rome\n")),
	)
	table, err := records.OpenTable(ctx, source, records.Format{}, records.Field{Name: "sold"})
	if err != nil {
		log.Fatal(err)
	}
	defer table.Close()
	var total atomic.Int64
	_, err = table.Scan(ctx, records.Plan{}, func(_ int, block *records.Block) error {
		var cents []int64
		var sum int64
		for batch := range block.Batches() {
			cents = batch.Fixed(0, 2, cents)
			for _, value := range cents {
				if value != records.Missing {
					sum += value
				}
			}
		}
		total.Add(sum)
		return nil
	})
	fmt.Println(total.Load(), err)
	// Output: 4275 <nil>
}
