package load

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type csvInput struct {
	reader  *records.Reader
	header  []string
	summary records.Summary
	blank   int64
}

func openCSV(ctx context.Context, source blocks.Source, options Options) (input, error) {
	wanted := slices.Concat(options.Key, slices.Collect(maps.Keys(options.Types)))
	reader, err := records.Open(ctx, source, options.Format, wanted...)
	if err != nil {
		return nil, err
	}
	in := &csvInput{reader: reader, header: reader.Names}
	if options.Columns == nil {
		err = reader.CheckHeader()
	} else if in.header = nil; reader.Fields != len(options.Columns) && reader.Fields > 0 {
		err = fmt.Errorf("%s has %d columns, and --columns names %d", reader.Name(), reader.Fields, len(options.Columns))
	}
	if err != nil {
		reader.Close()
		return nil, err
	}
	for _, name := range options.Columns {
		in.header = append(in.header, strings.TrimSpace(name))
	}
	return in, nil
}

func (in *csvInput) names() ([]string, int) { return in.header, in.reader.Fields }

func (in *csvInput) close() { in.reader.Close() }

func (in *csvInput) result() Result {
	return Result{Empty: in.blank + in.summary.Blank, Titles: in.reader.Titles, Scan: in.summary}
}

func (in *csvInput) read(ctx context.Context, rules rules, out *batch.Builder) error {
	plan, err := records.NewPlan(reading(), 1, 0)
	if err != nil {
		return err
	}
	all := make([]int, in.reader.Fields)
	for i := range all {
		all[i] = i
		if c := rules.fields[i]; c != nil && c.Numeric() {
			if c.Notation, err = in.reader.Notation(i); err != nil {
				return err
			}
		}
	}
	in.summary, err = in.reader.Scan(ctx, plan, all, func(_ int, block *records.Block) error {
		for rows := range block.Batches() {
			if err := in.addRows(rows, rules, out); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (in *csvInput) addRows(rows *records.Batch, rules rules, out *batch.Builder) error {
	valid := in.reader.ValidText
	for row := range rows.Len {
		if rows.Blank(row) {
			in.blank++
			continue
		}
		suspect := rules.checkText(rows.Row(row), valid) != nil
		if field, err := in.addRow(rows, row, rules, suspect, out); err != nil {
			out.DropRow()
			rows.Reject(row, field, err)
		} else if err := out.EndRow(rows.Line(row)); err != nil {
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
			if err := rules.checkText(text, in.reader.ValidText); err != nil {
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
		case !isNull(c, text) || cells.Quoted(row):
			err = addValue(out, c, text)
		case c.Required:
			err = column.ErrNull
		default:
			out.AddNull()
		}
		if err != nil {
			return field, err
		}
	}
	return 0, nil
}

// isNull reports an empty field. Spaces round a number mean nothing, so there they alone are empty too.
func isNull(c *column.Column, text []byte) bool {
	return len(text) == 0 || c.Numeric() && len(bytes.TrimSpace(text)) == 0
}
