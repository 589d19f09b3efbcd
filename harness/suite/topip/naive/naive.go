// Package naive finds the 100 most frequent addresses as a beginner would:
// it counts strings in a map, and sorts them all.
package naive

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

type visitor struct {
	address string
	count   int
}

// Run takes a file whose lines begin with an address.
func Run(args []string, stdout io.Writer) error {
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()

	counts := map[string]int{}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		counts[strings.Fields(lines.Text())[0]]++
	}
	if err := lines.Err(); err != nil {
		return err
	}

	var visitors []visitor
	for address, count := range counts {
		visitors = append(visitors, visitor{address, count})
	}
	slices.SortFunc(visitors, func(a, b visitor) int { return b.count - a.count })
	for _, v := range visitors[:min(100, len(visitors))] {
		if _, err := fmt.Fprintf(stdout, "%s,%d\n", v.address, v.count); err != nil {
			return err
		}
	}
	return nil
}
