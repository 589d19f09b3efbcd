package merge_test

import (
	"context"
	"log"
	"os"

	"github.com/bulkbench/bulkbench/strategies/merge"
)

// The folder holds 2.csv, and 10.csv with its columns the other way round.
func ExampleToWriter() {
	if _, err := merge.ToWriter(context.Background(), []string{"testdata/day"}, os.Stdout, merge.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// time,volts
	// 00:02,229.8
	// 00:10,231.0
}
