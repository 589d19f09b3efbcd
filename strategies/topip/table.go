package topip

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// clientColumns names the column in which a log format has the client's address.
var clientColumns = map[string]string{"combined": "ip", "w3c": "c-ip"}

// tableForm returns the format and the columns of a table. Where all of these go by
// position, its rows may be of any width, and a header is only one more line without an address.
func (o Options) tableForm() (records.Format, []records.Field, records.Filter) {
	filter, _ := records.ParseFilter(o.Where) // Validate has checked it.
	format, fields := o.Format, append([]records.Field{{Name: o.column(), Option: fieldOption}}, filter.Fields()...)
	if !format.Header && format.Delimiter != 0 && !slices.ContainsFunc(fields, func(f records.Field) bool { return !isPosition(f.Name) }) {
		format.NoHeader, format.AnyWidth = true, true
	}
	return format, fields, filter
}

func (o Options) column() string { return cmp.Or(o.Field, clientColumns[o.Format.Name], "1") }

// scanTable reads CSV and the log formats.
func (j *job) scanTable(ctx context.Context, readerOf func(worker int) *reader) error {
	format, fields, filter := j.tableForm()
	table, err := records.OpenTable(ctx, j.source, format, fields...)
	if err != nil {
		return err
	}
	defer table.Close()
	selectors := make([]*records.Selector, j.plan.Workers)
	summary, err := table.Scan(ctx, records.Plan{Plan: j.plan}, func(worker int, block *records.Block) error {
		if selectors[worker] == nil {
			selectors[worker] = filter.NewSelector()
		}
		r := readerOf(worker)
		for b := range block.Batches() {
			selectors[worker].Apply(b)
			r.addRows(b)
			if err := r.flush(); err != nil {
				return err
			}
		}
		return nil
	})
	j.summary, j.notices = summary, table.Notices
	return err
}

// addRows copies the fields into a list, for the parser to read in one go.
func (r *reader) addRows(b *records.Batch) {
	column := &b.Columns[0]
	isComment := func(row int) bool { return bytes.HasPrefix(b.Row(row), []byte("#")) }
	cells, starts := resize(&r.cells, b.Len*address.CellSize+address.Padding), resize(&r.starts, b.Len)
	for row := range starts {
		starts[row] = uint32(row * address.CellSize)
		field := column.Text(row)
		if isComment(row) {
			field = field[:0]
		}
		address.PutCell(cells[row*address.CellSize:], field)
	}
	for _, i := range r.addUsual(cells[:b.Len*address.CellSize], starts) {
		if row := int(i); !isComment(row) && !r.add(bytes.TrimSpace(column.Text(row))) && !isEmptyRow(b.Row(row), b.Reader().Delimiter) {
			r.lines.skip(b.Row(row), b.Reader().Index, b.Line(row))
		}
	}
}

// isEmptyRow reports a row of empty cells, which is how a spreadsheet saves a blank line.
func isEmptyRow(row []byte, delimiter byte) bool {
	return !slices.ContainsFunc(row, func(c byte) bool { return c > ' ' && c != delimiter && c != '"' })
}
