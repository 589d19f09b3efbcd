// A starter for `bench check groupmax`: it works through the file a block at a time, on
// one goroutine. It takes each block for whole rows, and knows nothing of quotes or ties.
package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

type winner struct {
	row   string
	value float64
}

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	best := map[string]winner{}
	block := make([]byte, 64<<10)
	for {
		n, err := file.Read(block)
		if err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		scan(string(block[:n]), best)
	}
	for _, w := range slices.SortedFunc(maps.Values(best), func(a, b winner) int { return cmp.Compare(b.value, a.value) }) {
		fmt.Println(w.row)
	}
}

func scan(block string, best map[string]winner) {
	for row := range strings.SplitSeq(strings.TrimSuffix(block, "\n"), "\n") {
		name, number, _ := strings.Cut(row, ";")
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			log.Fatalf("the row %.40q has no value", row)
		}
		if old, seen := best[name]; !seen || value >= old.value {
			best[name] = winner{row, value}
		}
	}
}
