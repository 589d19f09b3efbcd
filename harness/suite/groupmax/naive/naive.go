// Package naive finds each group's largest row as a beginner would: one goroutine, encoding/csv and a map.
package naive

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
)

type winner struct {
	row   []string
	value float64
	line  int
}

// Run takes a CSV file with a header, and the names of its key and value columns.
func Run(args []string, stdout io.Writer) error {
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	rows := csv.NewReader(file)
	header, err := rows.Read()
	if err != nil {
		return err
	}
	keyAt, valueAt := slices.Index(header, args[1]), slices.Index(header, args[2])

	best := map[string]winner{}
	for line := 0; ; line++ {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		value, err := strconv.ParseFloat(row[valueAt], 64)
		if err != nil {
			return err
		}
		if old, seen := best[row[keyAt]]; !seen || value > old.value {
			best[row[keyAt]] = winner{row, value, line}
		}
	}

	out := [][]string{header}
	for _, w := range slices.SortedFunc(maps.Values(best), func(a, b winner) int {
		return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.line, b.line))
	}) {
		out = append(out, w.row)
	}
	return csv.NewWriter(stdout).WriteAll(out)
}
