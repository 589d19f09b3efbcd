package ticks_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/ticks"
)

func Example() {
	day := strings.NewReader(`InstrumentID,UpdateTime,Volume
IC2705,09:30:00,100
IC2705,09:30:30,120
IC2705,09:31:10,190
IC2705,09:32:10,200
`)
	// For a file, use blocks.File(path).
	result, err := ticks.Run(context.Background(), []blocks.Source{blocks.Stream("day", day)}, ticks.Options{Top: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range result.Minutes {
		fmt.Println(m.Time, m.Instrument, m.Volume)
	}
	// Output:
	// 09:31 IC2705 70
	// 09:30 IC2705 20
}
