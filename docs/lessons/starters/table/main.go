// A starter for `bench check groupby`: one goroutine and one map. It knows nothing of quotes.
package main

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

type station struct{ lowest, highest, sum, count float64 }

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	stations := map[string]*station{}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		name, number, _ := strings.Cut(lines.Text(), ";")
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			log.Fatal(err)
		}
		if stations[name] == nil {
			stations[name] = &station{lowest: math.Inf(1), highest: math.Inf(-1)}
		}
		s := stations[name]
		*s = station{min(s.lowest, value), max(s.highest, value), s.sum + value, s.count + 1}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
	rows := [][]string{{"column1", "min_column2", "mean_column2", "max_column2"}}
	for _, name := range slices.Sorted(maps.Keys(stations)) {
		s := stations[name]
		rows = append(rows, []string{name, fmt.Sprint(s.lowest), fmt.Sprint(s.sum / s.count), fmt.Sprint(s.highest)})
	}
	if err := csv.NewWriter(os.Stdout).WriteAll(rows); err != nil {
		log.Fatal(err)
	}
}
