package export

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/database"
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

// apply adds the filter to s, for a column of that kind whose value in SQL is name.
func (f Filter) apply(s statement, name string, kind snapshot.Kind, location *time.Location) (statement, error) {
	if n := len(f.Values); n == 0 || n > maxFilterValues || n > 1 && f.Op != "eq" && f.Op != "ne" {
		return s, fmt.Errorf("%s cannot take %d values", f.Op, n)
	}
	if all := strings.Join(f.Values, " "); !utf8.ValidString(all) || strings.ContainsRune(all, 0) {
		return s, errors.New("a value must be UTF-8 without NUL")
	}
	switch f.Op {
	case "null":
		return whereNull(s, name, f.Values[0])
	case "contains":
		return whereContains(s, name, f.Values[0]), nil
	}
	operator, known := map[string]string{"eq": "IN", "ne": "NOT IN", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}[f.Op]
	if !known {
		return s, fmt.Errorf("%q is none of eq, ne, lt, le, gt, ge, contains and null", f.Op)
	}

	args := make([]any, len(f.Values))
	for i, value := range f.Values {
		var err error
		if args[i], err = argument(value, kind, s.dialect, location); err != nil {
			return s, err
		}
	}
	// SQLite would compare the spellings, and one moment has several.
	asDays := s.dialect == database.SQLite && isTemporal(kind)
	if asDays {
		name = sqliteDay(name)
	}
	return s.where(func(placeholders ...string) string {
		for i, p := range placeholders {
			if asDays {
				placeholders[i] = "julianday(" + p + ")"
			}
		}
		return name + " " + operator + " (" + strings.Join(placeholders, ", ") + ")"
	}, args...), nil
}

// sqliteDay returns SQL for the Julian day of a column, in any form that becomes a date cell.
// SQLite itself reads no offset such as +0800 or +08, so one gets a colon and minutes.
func sqliteDay(name string) string {
	offset := "ltrim(substr(" + name + ", 20), '.0123456789 ')"
	return fmt.Sprintf(`CASE
	WHEN typeof(%[1]s) = 'text' THEN coalesce(julianday(%[1]s), julianday(
		substr(%[1]s, 1, length(%[1]s) - length(%[2]s) + 3) || ':' || substr(substr(%[2]s, 4) || '00', 1, 2)))
	WHEN %[1]s >= %[3]f AND %[1]s < %[4]f THEN julianday(%[1]s)
	ELSE julianday(%[1]s, 'unixepoch') END`, name, offset, julianYear1, julianYear10000)
}

func whereNull(s statement, name, value string) (statement, error) {
	null, err := parseBool(value)
	if null {
		return s.whereSQL(name + " IS NULL"), err
	}
	return s.whereSQL(name + " IS NOT NULL"), err
}

func whereContains(s statement, name, text string) statement {
	like := " LIKE "
	if s.dialect == database.Postgres {
		like = "::text ILIKE " // the others ignore case by default
	}
	pattern := "%" + strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(text) + "%"
	return s.where(func(p ...string) string { return name + like + p[0] + " ESCAPE '!'" }, pattern)
}

// argument checks a value against its column. MySQL and SQLite would take any text for a number.
func argument(value string, kind snapshot.Kind, dialect database.Dialect, location *time.Location) (any, error) {
	switch {
	case kind == snapshot.Boolean:
		truth, err := parseBool(value)
		if truth {
			return int64(1), err
		}
		return int64(0), err
	case kind == snapshot.Integer, kind == snapshot.Fractional, kind == snapshot.Other && dialect == database.SQLite:
		if n, err := strconv.ParseInt(value, 10, 64); err == nil && (kind != snapshot.Other || strconv.FormatInt(n, 10) == value) {
			return n, nil
		}
		if _, err := strconv.ParseFloat(value, 64); kind != snapshot.Other && (err != nil || strings.Trim(value, "+-.0123456789eE") != "") {
			return nil, fmt.Errorf("%q is not a number", value)
		}
	case isTemporal(kind):
		return timeArgument(value, kind, dialect, location)
	}
	return value, nil
}

func timeArgument(value string, kind snapshot.Kind, dialect database.Dialect, location *time.Location) (string, error) {
	const clock = time.TimeOnly + ".999999"
	var parser timeParser
	t, form, ok := parser.parse([]byte(value))
	switch {
	case kind == snapshot.Time && (!ok || form.date || form.zone):
		return "", fmt.Errorf("%q is not a time such as 09:30:00", value)
	case kind == snapshot.Time:
		return t.Format(clock), nil
	case !ok || !form.date:
		return "", fmt.Errorf("%q is not a date such as 2025-01-31 or 2025-01-31T09:30:00", value)
	case kind == snapshot.Date && form.clock:
		return "", fmt.Errorf("%q is not a date such as 2025-01-31", value)
	case kind != snapshot.Instant && form.zone && dialect != database.SQLite:
		return "", fmt.Errorf("%q has a time zone, and the column has none", value)
	case kind == snapshot.Instant && !form.zone:
		t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), location)
	}
	text := t.UTC().Format(time.DateOnly + " " + clock)
	if kind == snapshot.Instant && dialect == database.Postgres {
		text += "+00"
	}
	return text, nil
}

func parseBool(value string) (bool, error) {
	truth, err := strconv.ParseBool(value)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", value)
	}
	return truth, nil
}
