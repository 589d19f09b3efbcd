// write=excelize: set each cell in excelize's model of the workbook, then save it. Any cell can be
// changed at any time, and for that every one is an object in memory until the end.

package export

import (
	"cmp"
	"fmt"

	"github.com/xuri/excelize/v2"
)

func startExcelize(l *layout) workbookFunc { return excelizeWriter{l, openModelSheet}.write }

type modelSheet struct {
	file *excelize.File
	name string
}

func openModelSheet(file *excelize.File, name string, l *layout) (excelizeSheet, error) {
	err := setWidths(l.columns, func(first, last int, width float64) error {
		from, fromErr := excelize.ColumnNumberToName(first)
		to, toErr := excelize.ColumnNumberToName(last)
		return cmp.Or(fromErr, toErr, file.SetColWidth(name, from, to, width))
	})
	if err != nil {
		return nil, err
	}
	return modelSheet{file, name}, file.SetPanes(name, frozenHeader())
}

func (s modelSheet) setRow(row int, values []any) error {
	for i, value := range values {
		cell, ok := value.(excelize.Cell)
		if !ok {
			continue
		}
		at, err := excelize.CoordinatesToCellName(i+1, row)
		if err == nil {
			err = s.file.SetCellValue(s.name, at, cell.Value)
		}
		if err == nil && cell.StyleID != 0 {
			err = s.file.SetCellStyle(s.name, at, at, cell.StyleID)
		}
		if err != nil {
			return fmt.Errorf("cell %s: %w", at, err)
		}
	}
	return nil
}

func (modelSheet) Flush() error { return nil }
