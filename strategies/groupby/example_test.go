package groupby_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupby"
)

func Example() {
	orders := strings.NewReader("city,status,amount\nRome,paid,0.10\nOslo,paid,12\nRome,open,30\nRome,paid,0.20\n")
	// For a file or a folder, use blocks.File(path).
	result, err := groupby.Run(context.Background(), blocks.Stream("orders", orders), groupby.Options{
		Keys: []string{"city"}, Where: []string{"status=paid"}, Aggregates: []string{"count", "sum:amount"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Columns, result.Rows)
	// Output: [city count sum_amount] [[Oslo 1 12] [Rome 2 0.3]]
}
