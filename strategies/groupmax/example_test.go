package groupmax_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
)

func Example() {
	sales := strings.NewReader("city,day,sold\nOslo,Mon,12\nRome,Mon,30.5\nOslo,Tue,41\nRome,Tue,7\n")
	// For a file, use blocks.File(path).
	result, err := groupmax.Run(context.Background(), blocks.Stream("sales", sales), groupmax.Options{Key: "city", Value: "sold"})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Rows {
		fmt.Println(row.Text)
	}
	// Output:
	// Oslo,Tue,41
	// Rome,Mon,30.5
}
