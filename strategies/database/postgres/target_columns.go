package postgres

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

// columnLayers lists a table's columns, each followed by the types inside its own, which
// information_schema does not reach. Any function in a default may be counting the rows.
// A multirange is found through JSON, since before version 14 pg_range lacks the column.
const columnLayers = `WITH RECURSIVE layer AS (
		SELECT ARRAY[attnum::int] AS place, attname, atttypid AS base, atttypmod AS modifier, attnotnull,
			attidentity <> '' OR pg_get_expr(adbin, adrelid) LIKE '%(%' AS counts, attgenerated <> '' AS computed
		FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
	UNION ALL
		SELECT place || part.number, attname, part.base, part.modifier, attnotnull, typdefault LIKE '%(%', computed
		FROM layer JOIN pg_type t ON t.oid = base, LATERAL (
			SELECT 1, typbasetype, greatest(modifier, typtypmod) WHERE typtype = 'd'
			UNION ALL SELECT 1, typelem, modifier WHERE typtype = 'b' AND typcategory = 'A'
			UNION ALL SELECT 1, rngsubtype, -1 FROM pg_range r
				WHERE typtype IN ('r', 'm') AND t.oid IN (rngtypid, (to_json(r) ->> 'rngmultitypid')::oid)
			UNION ALL SELECT attnum, atttypid, atttypmod FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped
		) part (number, base, modifier))
	SELECT cardinality(place), attname, format_type(base, modifier), (SELECT typtype::text FROM pg_type WHERE oid = base),
		attnotnull, counts, computed
	FROM layer ORDER BY place`

// columnLayer is a row of columnLayers. Its class is the type's typtype.
type columnLayer struct {
	depth                 int
	name, declared, class string
}

// columnLocale is how the session reads money and local times.
type columnLocale struct {
	moneyScale string
	moneyPoint byte
	zone       *time.Location
}

func (c *targetConn) describeColumns(ctx context.Context, table *target.Table) error {
	// The mark is whatever stands between the digits of one and a half.
	about, err := c.query(ctx, `SELECT scale(0::money::numeric), coalesce(substring(1.5::money::text FROM '1(.)5'), '.'), current_setting('TimeZone')`)
	if err != nil {
		return err
	}
	locale := columnLocale{moneyScale: about[0][0], moneyPoint: about[0][1][0]}
	locale.zone, _ = time.LoadLocation(about[0][2]) // What fails is an offset such as UTC+3, which skips no hour.

	rows, err := c.query(ctx, columnLayers, database.Postgres.Quote(table.Name))
	layers := make([]columnLayer, len(rows))
	for i, row := range rows {
		depth, _ := strconv.Atoi(row[0])
		layers[i] = columnLayer{depth, row[1], row[2], row[3]}
		table.Numbered = table.Numbered || row[5] == "t"
	}
	for len(layers) > 0 {
		outer := rows[len(rows)-len(layers)]
		var found column.Column
		found, layers = locale.cutColumn(layers)
		// A trigger may fill in a NULL.
		found.Required, found.Hidden = outer[4] == "t" && !table.Reactive, outer[6] == "t"
		table.Columns = append(table.Columns, found)
	}
	return err
}

// cutColumn makes a column of the first layer and those inside it.
func (l columnLocale) cutColumn(layers []columnLayer) (c column.Column, rest []columnLayer) {
	outer, rest := layers[0], layers[1:]
	var parts []column.Column
	for len(rest) > 0 && rest[0].depth > outer.depth {
		c, rest = l.cutColumn(rest)
		parts = append(parts, c)
	}
	switch {
	case parts == nil:
		return l.column(outer.name, outer.declared), rest
	case outer.class == "d":
		return parts[0], rest
	}
	nesting := map[string]column.Nesting{"b": column.Array, "r": column.Range, "m": column.Range, "c": column.Composite}[outer.class]
	return column.Nest(outer.name, outer.declared, nesting, parts), rest
}

// column reads a type such as numeric(6,2) or time(0) with time zone.
func (l columnLocale) column(name, declared string) column.Column {
	before, rest, _ := strings.Cut(declared, "(")
	modifiers, after, _ := strings.Cut(rest, ")")
	length, scale, _ := strings.Cut(modifiers, ",")
	interval := before == "interval" || strings.HasPrefix(before, "interval ")
	switch {
	case before == "money":
		scale = l.moneyScale
	case interval || slices.Contains([]string{"time", "timestamp"}, strings.Fields(before)[0]):
		scale = cmp.Or(length, "6")
	}
	c := column.Standard(name, before+after, length, scale)
	c.NonFinite = c.Kind != column.Integer && c.Type != "money"
	switch {
	case interval && before != "interval" && !strings.HasSuffix(before, "second"):
		c.Kind, c.Fate = column.Unloadable, "could lose its smaller units"
	case interval:
		c.Kind = column.Interval
	case strings.HasSuffix(c.Type, " with time zone"):
		c.Zoned, c.Zone = true, l.zone
	case c.Type == "money":
		c.Kind, c.Point = column.Decimal, l.moneyPoint
	case c.Type == "jsonb":
		c.Kind = column.JSON
	case c.Type == "name":
		c.Kind, c.MaxBytes = column.Text, 63
	case c.Type == `"char"`:
		c.Kind, c.MaxBytes = column.Text, 1
	}
	return c
}
