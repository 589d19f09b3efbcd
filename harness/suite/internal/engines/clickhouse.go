package engines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/peer"
)

const clickHouseScript = `const [, chdb, query] = process.argv
process.stdout.write(require(chdb).query(query, "CustomSeparated"))`

// clickHouse reads one file, which it gets as standard input, since it would take a path for a pattern.
func (in Input) clickHouse(ctx context.Context, source string, q Query) harness.Peer {
	threads := cases.Threads(in.Params)
	// Its threads parse 10 MB at a time by default; smaller pieces stay in the processor's cache.
	settings := fmt.Sprintf("max_threads=%d, max_parsing_threads=%[1]d, min_chunk_bytes_for_parallel_parsing=1000000, "+
		"format_custom_escaping_rule='CSV', format_custom_field_delimiter=','", threads)
	if q.InOrder {
		settings += ", parallelize_output_from_storages=0"
	}
	if in.Params.Memory > 0 {
		settings += fmt.Sprint(", max_bytes_before_external_group_by=", in.Params.Memory/4)
	}
	found, _ := peer.ClickHouse.Find(ctx) // The entry tells of an error.
	p := peer.ClickHouse.Entry(ctx, "--eval", clickHouseScript, found.Package,
		fmt.Sprintf("WITH source AS (%s)\n%s\nSETTINGS %s", source, q.ClickHouse, settings))
	if !in.Pipe {
		p.Stdin = in.Paths[0]
	}
	return p
}

// ClickHouseString quotes text for a query.
func ClickHouseString(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

// ClickHouseFile is the table function that reads the input in one of ClickHouse's formats.
func (in Input) ClickHouseFile(format, structure string) string {
	return fmt.Sprintf("file('/dev/stdin', %s, '%s', '%s')", format, structure, cmp.Or(string(in.Compression), "none"))
}

// ClickHouseLines is the table function that reads the input as the one column "line".
func (in Input) ClickHouseLines() string { return in.ClickHouseFile("LineAsString", "line String") }

func (t Table) clickHouseSource() string {
	// Splitting only the start of a wide row is quicker than having all of it parsed.
	const unreadColumns = 16
	needed := len(t.Columns)
	for needed > 0 && t.Columns[needed-1].Type == Unused {
		needed--
	}
	if !t.Quotes && (t.Wider || len(t.Columns)-needed >= unreadColumns) {
		return t.clickHouseSplit(needed)
	}
	format := "CSV"
	if t.Header {
		// Given names, it passes over the columns that are not listed.
		format, t.Columns = "CSVWithNames", slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Type == Unused })
	}
	return fmt.Sprintf("SELECT * FROM %s SETTINGS format_csv_delimiter=%s",
		t.ClickHouseFile(format, t.schema("`%s` %s", "String", "String", "Int64", "Float64")), ClickHouseString(string(rune(t.Delimiter))))
}

func (t Table) clickHouseSplit(needed int) string {
	delimiter := string(rune(t.Delimiter))
	query := fmt.Sprintf("SELECT splitByChar(%s, line, %d) AS fields", ClickHouseString(delimiter), needed)
	for i, column := range t.Columns {
		if column.Type != Unused {
			convert := map[Type]string{Integer: "toInt64", Float: "toFloat64"}[column.Type]
			query += fmt.Sprintf(", %s(fields[%d]) AS `%s`", convert, i+1, column.Name)
		}
	}
	query += " FROM " + t.ClickHouseLines()
	if t.Header {
		query += " WHERE NOT startsWith(line, " + ClickHouseString(t.Columns[0].Name+delimiter) + ")"
	}
	return query
}
