package load

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type csvInput struct {
	table   *records.Table
	format  records.Format
	header  []string
	summary records.Summary
	blank   int64
}

func openCSV(ctx context.Context, source blocks.Source, options Options) (input, error) {
	table, err := openTable(ctx, source, options)
	if err != nil {
		return nil, err
	}
	first := table.First
	in := &csvInput{table: table, format: options.Format, header: first.Names}
	if options.Columns == nil {
		err = first.CheckHeader()
	} else if in.header = nil; first.Fields != len(options.Columns) && first.Fields > 0 {
		err = option.Errorf("%s has %d columns, and %v names %d", first.Name(), first.Fields, option.Name("Columns"), len(options.Columns))
	}
	if err != nil {
		table.Close()
		return nil, err
	}
	for _, name := range options.Columns {
		in.header = append(in.header, strings.TrimSpace(name))
	}
	return in, nil
}

func openTable(ctx context.Context, source blocks.Source, options Options) (*records.Table, error) {
	// The names that the options mention help to find the header.
	wanted := slices.Concat(options.Key, slices.Sorted(maps.Keys(options.Types)))
	return records.OpenWholeTable(ctx, source, options.Format, wanted...)
}

func (in *csvInput) list() *blocks.List     { return in.table.Inputs }
func (in *csvInput) name() string           { return in.table.First.Name() }
func (in *csvInput) names() ([]string, int) { return in.header, in.table.First.Fields }
func (in *csvInput) hasHeader() bool        { return in.table.First.Names != nil }
func (in *csvInput) close()                 { in.table.Close() }

func (in *csvInput) result() Result {
	return Result{Empty: in.blank + in.summary.Blank, Scan: in.summary, Notices: in.table.Notices(in.summary)}
}

func (in *csvInput) read(ctx context.Context, rules rules, out *batch.Builder) error {
	plan, err := records.NewPlan(inOrder(), 1, 0)
	if err != nil {
		return err
	}
	in.summary, err = in.table.Scan(ctx, plan, func(_ int, block *records.Block) error {
		for rows := range block.Batches() {
			if err := in.addRows(rows, rules, out); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// settle tells each column of numbers how the file that rows come from writes them.
func (r rules) settle(rows *records.Batch) {
	for field, c := range r.fields {
		if point, known := r.points[field]; known {
			c.Notation = records.Notation{Point: point}
		} else if c != nil && c.Numeric() {
			c.Notation = rows.Notation(field)
		}
	}
}

func (in *csvInput) addRows(rows *records.Batch, rules rules, out *batch.Builder) error {
	rows.CheckNulls()
	rules.settle(rows)
	reader := rows.Reader()
	// An escape may stand for a byte that the row's own text does not show.
	valid, escaped := reader.ValidText, in.format.Escape || cmp.Or(in.format.Name, records.CSV) != records.CSV
	for row := range rows.Len {
		if rows.Blank(row) {
			in.blank++
			continue
		}
		suspect := escaped || rules.checkText(rows.Row(row), valid) != nil
		if field, err := in.addRow(rows, row, rules, suspect, out); err != nil {
			out.DropRow()
			rows.Reject(row, field, err)
		} else if err := out.EndRow(batch.PlaceOf(reader.Index, rows.Line(row))); err != nil {
			return err
		}
	}
	return nil
}

// addRow adds a row's values, or returns the first field at fault. Only a suspect row has its text checked again.
func (in *csvInput) addRow(rows *records.Batch, row int, rules rules, suspect bool, out *batch.Builder) (field int, err error) {
	for field, c := range rules.fields {
		cells := &rows.Columns[field]
		text := cells.Text(row)
		if suspect {
			if err := rules.checkText(text, rows.Reader().ValidText); err != nil {
				return field, err
			}
		}
		switch {
		case c == nil:
			if len(text) > 0 {
				err = errUnnamed
			}
		case len(text) > 0 && c.TakesAnything():
			out.Add(text)
		case !in.isNull(c, cells, row):
			err = addValue(out, c, text)
		default:
			err = addNull(out, c)
		}
		if err != nil {
			return field, err
		}
	}
	return 0, nil
}

// isNull reports an empty field without quotes. Spaces alone are no number, and a null marker is none even in quotes.
func (in *csvInput) isNull(c *column.Column, cells *records.Column, row int) bool {
	text := cells.Text(row)
	if len(text) > 0 && c.Typed() && in.format.IsNull(text) {
		return true
	}
	return (len(text) == 0 || c.Numeric() && len(bytes.TrimSpace(text)) == 0) && !cells.Quoted(row)
}
