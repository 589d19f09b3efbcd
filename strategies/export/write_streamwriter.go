// write=streamwriter: excelize's StreamWriter turns each row into XML as it comes, and keeps that
// in a temporary file. Memory no longer holds cells, but each still costs several allocations, and
// one goroutine deflates the whole sheet at the end.

package export

import (
	"strconv"

	"github.com/xuri/excelize/v2"
)

func startStreamWriter(l *layout) workbookFunc { return excelizeWriter{l, openStreamSheet}.write }

type streamSheet struct{ *excelize.StreamWriter }

func openStreamSheet(file *excelize.File, name string, l *layout) (excelizeSheet, error) {
	stream, err := file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	if err := setWidths(l.columns, stream.SetColWidth); err != nil {
		return nil, err
	}
	return streamSheet{stream}, stream.SetPanes(frozenHeader())
}

func (s streamSheet) setRow(row int, values []any) error {
	return s.SetRow("A"+strconv.Itoa(row), values)
}
