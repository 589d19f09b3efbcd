package topip_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

func Example() {
	accessLog := strings.NewReader(`192.0.2.7 - - "GET / HTTP/1.1" 200
[2001:db8::1]:443 - - "GET /about HTTP/1.1" 200
::ffff:192.0.2.7 - - "GET /logo.png HTTP/1.1" 304
crawler.example.net - - "GET /robots.txt HTTP/1.1" 404
`)
	sources := []blocks.Source{blocks.Stream("access.log", accessLog)}
	result, err := topip.Run(context.Background(), sources, topip.Options{K: 10, Memory: 256e6})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range result.Top {
		fmt.Println(entry.Addr, entry.Count)
	}
	fmt.Println("skipped:", result.FirstSkipped)
	// Output:
	// 192.0.2.7 2
	// 2001:db8::1 1
	// skipped: [{access.log 4}]
}
