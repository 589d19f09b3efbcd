// Package naive works out each station's minimum, mean and maximum as a beginner
// would: one goroutine, a line at a time, floats and a map.
package naive

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

type station struct {
	lowest, highest, sum float64
	count                int
}

// Run takes a file of lines such as "Port Kalin;12.3".
func Run(args []string, stdout io.Writer) error {
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()

	stations := map[string]station{}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		fields := strings.Split(lines.Text(), ";")
		value, err := strconv.ParseFloat(fields[1], 64)
		if err != nil {
			return err
		}
		s, seen := stations[fields[0]]
		if !seen {
			s = station{lowest: value, highest: value}
		}
		stations[fields[0]] = station{min(s.lowest, value), max(s.highest, value), s.sum + value, s.count + 1}
	}
	if err := lines.Err(); err != nil {
		return err
	}

	for _, name := range slices.Sorted(maps.Keys(stations)) {
		s := stations[name]
		if _, err := fmt.Fprintf(stdout, "%s,%v,%v,%v\n", name, s.lowest, s.sum/float64(s.count), s.highest); err != nil {
			return err
		}
	}
	return nil
}
