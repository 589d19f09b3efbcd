// copy=lines: read a line with bufio, write a line. Fields are left alone, but
// every line still costs a search and two calls.

package merge

import (
	"bufio"
	"errors"
	"io"
)

func copyLines(_ *merger, w *bufio.Writer) copier {
	reader := bufio.NewReaderSize(nil, blockSize)
	return func(in *input, body span, lineEnd string) error {
		reader.Reset(&bodyReader{in, body})
		for {
			line, readErr := reader.ReadSlice('\n')
			if _, err := w.Write(line); err != nil {
				return err
			}
			switch {
			case readErr == nil || errors.Is(readErr, bufio.ErrBufferFull):
			case errors.Is(readErr, io.EOF):
				_, err := w.WriteString(lineEnd)
				return err
			default:
				return readErr
			}
		}
	}
}
