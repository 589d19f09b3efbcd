package groupmax

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"strconv"
	"strings"
)

// layout says where the keys and values are in a CSV text.
type layout struct {
	delimiter  rune
	header     bool
	key, value int
}

// sameMaxima compares a peer's keys and maxima with those of the winning rows.
// If the list is cut off, any keys may stand at its lowest value.
func sameMaxima(printed, winners []byte, form layout, cutOff bool) error {
	seed := maphash.MakeSeed()
	want, err := readMaxima(winners, form, seed)
	if err != nil {
		return fmt.Errorf("the winning rows: %w", err)
	}
	got, err := readMaxima(printed, layout{delimiter: ',', value: 1}, seed)
	switch {
	case err != nil:
		return err
	case got.groups != want.groups:
		return fmt.Errorf("printed %d groups, not %d", got.groups, want.groups)
	case got.lowest != want.lowest || got.above != want.above || got.all != want.all && !cutOff:
		return errors.New("printed a wrong key or maximum")
	}
	return nil
}

// maxima sums up a list of keys and values in a way that ignores the order of ties.
type maxima struct {
	groups int
	lowest float64
	// all adds up the hashes of the entries, and above of those above the lowest value.
	all, above uint64
}

func readMaxima(text []byte, form layout, seed maphash.Seed) (maxima, error) {
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.LazyQuotes, rows.ReuseRecord = form.delimiter, true, true
	sum := maxima{lowest: math.Inf(1)}
	for skip := form.header; ; skip = false {
		row, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF):
			return sum, nil
		case err != nil:
			return sum, err
		case len(row) <= max(form.key, form.value):
			return sum, fmt.Errorf("group %d has too few fields", sum.groups+1)
		case skip:
			continue
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(row[form.value]), 64)
		switch {
		case err != nil:
			return sum, err
		case value > sum.lowest:
			return sum, fmt.Errorf("group %d is out of order", sum.groups+1)
		case value < sum.lowest:
			sum.lowest, sum.above = value, sum.all
		}
		sum.groups++
		sum.all += maphash.Comparable(seed, struct {
			key   string
			value float64
		}{row[form.key], value})
	}
}
