package export

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// Filter keeps the rows in which a column meets a condition.
type Filter struct {
	Column string
	// Op is eq, ne, lt, le, gt, ge, contains, or null, whose value is true or false.
	Op string
	// Values holds one value or, for eq and ne, several. Dates and times are in ISO 8601.
	// For a column of times with a zone, one without is in [Options.Location].
	Values []string
}

const maxFilterValues = 1000

// apply adds the filter to s, in the SQL of conn's database.
func (f Filter) apply(s statement, conn snapshot.Conn, column snapshot.Column, location *time.Location) (statement, error) {
	if n := len(f.Values); n == 0 || n > maxFilterValues || n > 1 && f.Op != "eq" && f.Op != "ne" {
		return s, fmt.Errorf("%s cannot take %d values", f.Op, n)
	}
	if all := strings.Join(f.Values, " "); !utf8.ValidString(all) || strings.ContainsRune(all, 0) {
		return s, errors.New("a value must be UTF-8 without NUL")
	}
	switch f.Op {
	case "null":
		return whereNull(s, column.SQL(s.dialect), f.Values[0])
	case "contains":
		pattern := "%" + strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(f.Values[0]) + "%"
		return s.where(func(p ...string) string { return conn.Compare(column, "LIKE", p...) + " ESCAPE '!'" }, pattern), nil
	}
	operator, known := map[string]string{"eq": "IN", "ne": "NOT IN", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}[f.Op]
	if !known {
		return s, fmt.Errorf("%q is none of eq, ne, lt, le, gt, ge, contains and null", f.Op)
	}

	args := make([]any, len(f.Values))
	for i, value := range f.Values {
		var err error
		if args[i], err = argument(value, column, location); err != nil {
			return s, err
		}
	}
	return s.where(func(p ...string) string { return conn.Compare(column, operator, p...) }, args...), nil
}

func whereNull(s statement, name, value string) (statement, error) {
	null, err := parseBool(value)
	if null {
		return s.whereSQL(name + " IS NULL"), err
	}
	return s.whereSQL(name + " IS NOT NULL"), err
}

// argument checks a value against its column. MySQL and SQLite would take any text for a number.
func argument(value string, column snapshot.Column, location *time.Location) (any, error) {
	switch kind := column.Kind; {
	case kind == snapshot.Boolean:
		truth, err := parseBool(value)
		if truth {
			return int64(1), err
		}
		return int64(0), err
	case kind == snapshot.Integer, kind == snapshot.Fractional, kind == snapshot.Other && column.Loose:
		if n, err := strconv.ParseInt(value, 10, 64); err == nil && (kind != snapshot.Other || strconv.FormatInt(n, 10) == value) {
			return n, nil
		}
		if _, err := strconv.ParseFloat(value, 64); kind != snapshot.Other && (err != nil || strings.Trim(value, "+-.0123456789eE") != "") {
			return nil, fmt.Errorf("%q is not a number", value)
		}
	case kind.Temporal():
		return timeArgument(value, column, location)
	}
	return value, nil
}

func timeArgument(value string, column snapshot.Column, location *time.Location) (string, error) {
	const clock = time.TimeOnly + ".999999"
	var parser timeParser
	t, form, ok := parser.parse([]byte(value))
	switch kind := column.Kind; {
	case kind == snapshot.Time && (!ok || form.date || form.zone):
		return "", fmt.Errorf("%q is not a time such as 09:30:00", value)
	case kind == snapshot.Time:
		return t.Format(clock), nil
	case !ok || !form.date:
		return "", fmt.Errorf("%q is not a date such as 2025-01-31 or 2025-01-31T09:30:00", value)
	case kind == snapshot.Date && form.clock:
		return "", fmt.Errorf("%q is not a date such as 2025-01-31", value)
	case kind != snapshot.Instant && form.zone && !column.Loose:
		return "", fmt.Errorf("%q has a time zone, and the column has none", value)
	case kind == snapshot.Instant && !form.zone:
		t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), location)
	}
	return t.UTC().Format(time.DateOnly + " " + clock), nil
}

func parseBool(value string) (bool, error) {
	truth, err := strconv.ParseBool(value)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", value)
	}
	return truth, nil
}
