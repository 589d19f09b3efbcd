package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

// postgresColumns lists a table's columns with the type that lies under any domains and arrays,
// which information_schema does not reach. Any function in a default may be counting the rows.
const postgresColumns = `WITH RECURSIVE layer AS (
		SELECT attnum, attname, atttypid AS base, atttypmod AS modifier, false AS many, attnotnull,
			attidentity <> '' OR pg_get_expr(adbin, adrelid) LIKE '%(%' AS counts
		FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
	UNION ALL
		SELECT attnum, attname, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, greatest(modifier, typtypmod),
			many OR typtype <> 'd', attnotnull, counts OR typdefault LIKE '%(%'
		FROM layer JOIN pg_type t ON t.oid = base WHERE typtype = 'd' OR typcategory = 'A')
	SELECT attname, format_type(base, modifier), many, scale(0::money::numeric), attnotnull, counts
	FROM layer JOIN pg_type t ON t.oid = base WHERE typtype <> 'd' AND typcategory <> 'A' ORDER BY attnum`

// postgresColumn reads a type such as numeric(6,2) or time(0) with time zone. If many, the column holds arrays of it.
func postgresColumn(name, declared string, many bool, moneyScale string) column.Column {
	before, rest, _ := strings.Cut(declared, "(")
	modifiers, after, _ := strings.Cut(rest, ")")
	length, scale, _ := strings.Cut(modifiers, ",")
	interval := before == "interval" || strings.HasPrefix(before, "interval ")
	switch {
	case before == "money":
		scale = moneyScale
	case interval || slices.Contains([]string{"time", "timestamp"}, strings.Fields(before)[0]):
		scale = cmp.Or(length, "6")
	}
	c := standardColumn(name, before+after, length, scale)
	c.NonFinite, c.Zoned = c.Kind != column.Integer, strings.HasSuffix(c.Type, " with time zone")
	switch {
	case interval && before != "interval" && !strings.HasSuffix(before, "second"):
		c.Kind, c.Fate = column.Unloadable, "could lose its smaller units"
	case c.Scale != column.Unlimited && (many || c.Kind == column.Other):
		c.Kind = column.Rounding
	case many:
		c.Kind = column.Other
	case c.Type == "name":
		c.Kind, c.MaxBytes = column.Text, 63
	case c.Type == `"char"`:
		c.Kind, c.MaxBytes = column.Text, 1
	}
	return c
}
