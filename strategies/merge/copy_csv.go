// copy=csv: parse every row with encoding/csv and write it out again. It is the
// first thing most people write, and it spends its time on fields that nobody looks at.

package merge

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/records"
)

func copyRecords(m *merger, w *bufio.Writer) copier {
	// Rows pass through line to get the form's line end: UseCRLF would also change the breaks inside fields.
	var line bytes.Buffer
	writer := csv.NewWriter(&line)
	writer.Comma = rune(m.form.delimiter)
	write := func(record []string) error {
		line.Reset()
		if err := writer.Write(record); err != nil {
			return err
		}
		if writer.Flush(); line.Len() == 1 {
			w.WriteString(`""`) // Readers pass over an empty line.
		}
		w.Write(line.Bytes()[:line.Len()-1])
		_, err := w.WriteString(m.form.lineEnd)
		return err
	}

	buffered := bufio.NewReaderSize(nil, blockSize)
	return func(in *input, body span, _ string) error {
		var text io.Reader = &bodyReader{in, body}
		if m.form.lineEnd == "\r" {
			text = transform.NewReader(text, records.CRToLF(m.form.delimiter))
		}
		buffered.Reset(text)
		reader := csv.NewReader(buffered)
		reader.Comma, reader.ReuseRecord = writer.Comma, true
		// Like the other strategies, it leaves the judging of rows to --check.
		reader.FieldsPerRecord, reader.LazyQuotes = -1, true
		for {
			record, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return fmt.Errorf("parsing %s: %w", in.path(), err)
			}
			if err := write(record); err != nil {
				return err
			}
		}
	}
}
