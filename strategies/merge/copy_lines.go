// copy=lines: read a line with bufio, write a line. Fields are left alone, but
// every line still costs a search and two calls.

package merge

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
)

func copyLines(a *appender) copier {
	reader := bufio.NewReaderSize(nil, 64<<10)
	return func(body *form.Body) error {
		return body.Blocks(func(rows []byte) error {
			for reader.Reset(bytes.NewReader(rows)); ; {
				line, readErr := reader.ReadSlice('\n')
				if _, err := a.Write(line); err != nil || errors.Is(readErr, io.EOF) {
					return err
				}
			}
		})
	}
}
