package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

// excelizeWriter is what the two strategies that use excelize have in common.
type excelizeWriter struct {
	*layout
	open func(file *excelize.File, name string, l *layout) (excelizeSheet, error)
}

type excelizeSheet interface {
	// setRow takes an excelize.Cell, or nil, for each column.
	setRow(row int, values []any) error
	Flush() error
}

// excelizeBook is one workbook on its way.
type excelizeBook struct {
	excelizeWriter
	file   *excelize.File
	styles [xlsx.Kinds]int // zero until one is needed
	codes  codeMarks

	sheet        excelizeSheet
	name         string
	sheets, rows int
	values       []any
}

func (e excelizeWriter) write(ctx context.Context, w io.Writer, next rowIterator) error {
	b := &excelizeBook{excelizeWriter: e, file: excelize.NewFile(excelize.Options{TmpDir: spill.DefaultPath()}), values: make([]any, len(e.columns))}
	defer b.file.Close()
	if err := b.newSheet(); err != nil {
		return err
	}
	converter := newConverter(e.opts, e.tally)
	err := next.each(func(r sheetBatch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return b.addBatch(converter, r)
	})
	if err != nil {
		return err
	}
	if err := b.endSheet(); err != nil {
		return err
	}
	b.codes.restoreOnSave(b.file)
	return b.file.Write(w)
}

func (b *excelizeBook) addStyle(kind xlsx.Kind) (err error) {
	style := excelize.Style{CustomNumFmt: new(kind.Format())}
	if kind == xlsx.Heading {
		style = excelize.Style{Font: &excelize.Font{Bold: true}}
	}
	b.styles[kind], err = b.file.NewStyle(&style)
	return err
}

func (b *excelizeBook) endSheet() error {
	if err := b.file.AutoFilter(b.name, xlsx.FilterRange(len(b.columns), b.rows), nil); err != nil {
		return err
	}
	return b.sheet.Flush()
}

func (b *excelizeBook) newSheet() (err error) {
	if b.sheet != nil {
		if err := b.endSheet(); err != nil {
			return err
		}
	}
	b.sheets, b.rows = b.sheets+1, 0
	b.name = fmt.Sprint("Sheet", b.sheets)
	if _, err := b.file.NewSheet(b.name); err != nil {
		return err
	}
	if b.sheet, err = b.open(b.file, b.name, b.layout); err != nil {
		return err
	}
	return b.addRow(xlsx.Header(b.columns))
}

func (b *excelizeBook) addBatch(converter *converter, r sheetBatch) error {
	defer r.Release()
	cells, err := converter.convert(r)
	if err == nil && r.newSheet {
		err = b.newSheet()
	}
	if err != nil {
		return err
	}
	number := r.before
	for row := range slices.Chunk(cells, len(b.columns)) {
		number++
		if err := b.addRow(row); err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
	}
	return nil
}

func (b *excelizeBook) addRow(row []xlsx.Cell) (err error) {
	for i, cell := range row {
		var value any
		switch cell.Kind {
		case xlsx.Empty:
			b.values[i] = nil
			continue
		case xlsx.Text, xlsx.Heading:
			value, err = b.codes.protect(cell.Value)
		case xlsx.Bool:
			value = cell.Value[0] == '1'
		default:
			value, err = strconv.ParseFloat(string(cell.Value), 64)
		}
		if err == nil && b.styles[cell.Kind] == 0 && cell.Kind > xlsx.Number {
			err = b.addStyle(cell.Kind)
		}
		if err != nil {
			return fmt.Errorf("column %q: %w", b.columns[i].Name, err)
		}
		b.values[i] = excelize.Cell{StyleID: b.styles[cell.Kind], Value: value}
	}
	b.rows++
	return b.sheet.setRow(b.rows, b.values)
}

// setWidths fits the first hundred columns one by one, and gives the rest the width of their widest.
// Each call to excelize copies all that were set before it, so a thousand would take seconds a sheet.
func setWidths(columns []xlsx.Column, set func(first, last int, width float64) error) error {
	fitted := min(len(columns), 100)
	for i, column := range columns[:fitted] {
		if err := set(i+1, i+1, float64(column.Width)); err != nil {
			return err
		}
	}
	if fitted == len(columns) {
		return nil
	}
	widest := slices.MaxFunc(columns[fitted:], func(a, b xlsx.Column) int { return cmp.Compare(a.Width, b.Width) })
	return set(fitted+1, len(columns), float64(widest.Width))
}

func frozenHeader() *excelize.Panes {
	return &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
}
