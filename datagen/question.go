package datagen

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Question is a grouping whose answer a fixture knows.
type Question struct {
	// Answer names the file that holds what `bench do groupby` prints.
	Answer string
	// Keys, Where and Aggregates are the values of --key, --where and --agg. Top is that of --top, or zero.
	Keys, Where, Aggregates []string
	Top                     int
}

// header names the answer's columns. One that is asked for by position is "column1", and so on.
func (q Question) header() (names []string) {
	name := func(column string) string {
		if _, err := strconv.Atoi(column); err == nil {
			return "column" + column
		}
		return column
	}
	for _, key := range q.Keys {
		names = append(names, name(key))
	}
	for _, aggregate := range q.Aggregates {
		if function, column, found := strings.Cut(aggregate, ":"); found {
			aggregate = function + "_" + name(column)
		}
		names = append(names, aggregate)
	}
	return names
}

// totals sums up one group's values, which are whole numbers of the column's smallest unit.
type totals struct{ count, sum, min, max int64 }

func (t *totals) add(value int64) {
	if t.count == 0 {
		t.min, t.max = value, value
	}
	t.count, t.sum, t.min, t.max = t.count+1, t.sum+value, min(t.min, value), max(t.max, value)
}

// spell returns an aggregate, such as "sum:amount", of values that count 1/unit each.
func (t totals) spell(aggregate string, unit int64) string {
	switch function, _, _ := strings.Cut(aggregate, ":"); function {
	case "sum":
		return exactDecimal(t.sum, unit)
	case "min":
		return exactDecimal(t.min, unit)
	case "max":
		return exactDecimal(t.max, unit)
	case "mean":
		return fifteenDigits(big.NewRat(t.sum, t.count*unit))
	default:
		return strconv.FormatInt(t.count, 10)
	}
}

// exactDecimal spells n/unit, where unit is a power of ten.
func exactDecimal(n, unit int64) string {
	value := big.NewRat(n, unit)
	decimals, _ := value.FloatPrec()
	return value.FloatString(decimals)
}

// fifteenDigits rounds a value whose whole part is shorter than that, halves away from zero.
func fifteenDigits(value *big.Rat) string {
	const manyDecimals = 60
	digits := value.FloatString(manyDecimals)
	significant := strings.TrimLeft(strings.Replace(digits, ".", "", 1), "-0")
	rounded := value.FloatString(min(manyDecimals, manyDecimals-len(significant)+15))
	return strings.TrimSuffix(strings.TrimRight(rounded, "0"), ".")
}

// group is one row of an answer.
type group struct {
	keys []string
	totals
}

// groupsOf lists the groups that got a row. keys spells those of a group number.
func groupsOf(byNumber []totals, keys func(number int) []string) (groups []group) {
	for number, t := range byNumber {
		if t.count > 0 {
			groups = append(groups, group{keys(number), t})
		}
	}
	return groups
}

// save writes the answer. A question with a Top ranks by the sum.
func (q Question) save(answers Answers, groups []group, unit int64) error {
	slices.SortFunc(groups, func(a, b group) int { return slices.Compare(a.keys, b.keys) })
	if q.Top > 0 {
		slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.sum, a.sum) })
		groups = groups[:min(q.Top, len(groups))]
	}
	rows := [][]string{q.header()}
	for _, g := range groups {
		row := g.keys
		for _, aggregate := range q.Aggregates {
			row = append(row, g.spell(aggregate, unit))
		}
		rows = append(rows, row)
	}
	return answers.Save(q.Answer, func(w *bufio.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
