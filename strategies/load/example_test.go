package load_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

func Example() {
	dir, err := os.MkdirTemp("", "shop")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	db, _ := database.Parse(filepath.Join(dir, "shop.db")) // or postgres://… or mysql://…
	options := load.Options{Types: map[string]string{"id": "bigint"}, Key: []string{"id"}}

	for _, csv := range []string{"id,item\n1,tea\n2,milk\n", "id,item\n3,rice\n2,salt\n"} {
		result, err := load.Run(context.Background(), blocks.Stream("orders.csv", strings.NewReader(csv)), db, "orders", options)
		fmt.Println(result.Rows, err)
	}
	// Output:
	// 2 <nil>
	// 0 orders.csv: line 3: the database refused the row, so nothing was loaded: UNIQUE constraint failed: orders.id
}
