package target

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

// postgresColumns lists a table's columns, each followed by the types inside its own, which
// information_schema does not reach. Any function in a default may be counting the rows.
// A multirange is found through JSON, since before version 14 pg_range lacks the column.
const postgresColumns = `WITH RECURSIVE layer AS (
		SELECT ARRAY[attnum::int] AS place, attname, atttypid AS base, atttypmod AS modifier, attnotnull,
			attidentity <> '' OR pg_get_expr(adbin, adrelid) LIKE '%(%' AS counts
		FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
	UNION ALL
		SELECT place || part.number, attname, part.base, part.modifier, attnotnull, typdefault LIKE '%(%'
		FROM layer JOIN pg_type t ON t.oid = base, LATERAL (
			SELECT 1, typbasetype, greatest(modifier, typtypmod) WHERE typtype = 'd'
			UNION ALL SELECT 1, typelem, modifier WHERE typtype = 'b' AND typcategory = 'A'
			UNION ALL SELECT 1, rngsubtype, -1 FROM pg_range r
				WHERE typtype IN ('r', 'm') AND t.oid IN (rngtypid, (to_json(r) ->> 'rngmultitypid')::oid)
			UNION ALL SELECT attnum, atttypid, atttypmod FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped
		) part (number, base, modifier))
	SELECT cardinality(place), attname, format_type(base, modifier), (SELECT typtype::text FROM pg_type WHERE oid = base),
		scale(0::money::numeric), attnotnull, counts
	FROM layer ORDER BY place`

// layer is a row of postgresColumns. Its class is the type's typtype.
type layer struct {
	depth                             int
	name, declared, class, moneyScale string
}

func (d postgresDriver) describeColumns(ctx context.Context, quoted string, table *Table) error {
	rows, err := d.query(ctx, postgresColumns, quoted)
	layers := make([]layer, len(rows))
	for i, row := range rows {
		depth, _ := strconv.Atoi(row[0])
		layers[i] = layer{depth, row[1], row[2], row[3], row[4]}
		table.Numbered = table.Numbered || row[6] == "true"
	}
	for len(layers) > 0 {
		required := rows[len(rows)-len(layers)][5] == "true"
		var c column.Column
		c, layers = cutColumn(layers)
		c.Required = required
		table.Columns = append(table.Columns, c)
	}
	return err
}

// cutColumn makes a column of the first layer and those inside it.
func cutColumn(layers []layer) (c column.Column, rest []layer) {
	outer, rest := layers[0], layers[1:]
	var parts []column.Column
	for len(rest) > 0 && rest[0].depth > outer.depth {
		c, rest = cutColumn(rest)
		parts = append(parts, c)
	}
	switch {
	case parts == nil:
		return postgresColumn(outer), rest
	case outer.class == "d":
		return parts[0], rest
	}
	nesting := map[string]column.Nesting{"b": column.Array, "r": column.Range, "m": column.Range, "c": column.Composite}[outer.class]
	return column.Nest(outer.name, outer.declared, nesting, parts), rest
}

// postgresColumn reads a type such as numeric(6,2) or time(0) with time zone.
func postgresColumn(l layer) column.Column {
	before, rest, _ := strings.Cut(l.declared, "(")
	modifiers, after, _ := strings.Cut(rest, ")")
	length, scale, _ := strings.Cut(modifiers, ",")
	interval := before == "interval" || strings.HasPrefix(before, "interval ")
	switch {
	case before == "money":
		scale = l.moneyScale
	case interval || slices.Contains([]string{"time", "timestamp"}, strings.Fields(before)[0]):
		scale = cmp.Or(length, "6")
	}
	c := standardColumn(l.name, before+after, length, scale)
	c.NonFinite, c.Zoned = c.Kind != column.Integer, strings.HasSuffix(c.Type, " with time zone")
	switch {
	case interval && before != "interval" && !strings.HasSuffix(before, "second"):
		c.Kind, c.Fate = column.Unloadable, "could lose its smaller units"
	case c.Scale != column.Unlimited && c.Kind == column.Other:
		c.Kind = column.Rounding
	case c.Type == "name":
		c.Kind, c.MaxBytes = column.Text, 63
	case c.Type == `"char"`:
		c.Kind, c.MaxBytes = column.Text, 1
	}
	return c
}
