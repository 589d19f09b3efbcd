// copy=csv: parse every row with encoding/csv and write it out again. It is the
// first thing most people write, and it spends its time on fields that nobody looks at.

package merge

import (
	"bufio"
	"bytes"
	"encoding/csv"

	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type csvCopier struct {
	*appender
	input *bufio.Reader
	// Rows pass through line to get the form's line end: UseCRLF would also change the breaks inside fields.
	line   bytes.Buffer
	writer *csv.Writer
}

func copyRecords(a *appender) copier {
	c := &csvCopier{appender: a, input: bufio.NewReader(nil)}
	c.writer = csv.NewWriter(&c.line)
	c.writer.Comma = rune(a.job.form.Delimiter)
	return func(body *form.Body) error { return body.Blocks(c.copyRows) }
}

// copyRows copies as it stands a row that encoding/csv refuses, such as one with
// a stray quote. With LazyQuotes that row could swallow the ones below it.
func (c *csvCopier) copyRows(rows []byte) error {
	var refused records.Record
	for len(rows) > 0 {
		parsed, err := c.copyValid(rows)
		if err != nil {
			return err
		}
		length, _ := refused.Split(rows[parsed:], c.job.form.Delimiter)
		if _, err := c.Write(rows[parsed : parsed+length]); err != nil {
			return err
		}
		rows = rows[parsed+length:]
	}
	return nil
}

// copyValid returns the length of the leading rows that encoding/csv accepts.
func (c *csvCopier) copyValid(rows []byte) (parsed int, err error) {
	c.input.Reset(bytes.NewReader(rows))
	reader := csv.NewReader(c.input)
	reader.Comma, reader.ReuseRecord, reader.FieldsPerRecord = c.writer.Comma, true, -1
	for {
		record, err := reader.Read()
		if err != nil {
			return parsed, nil //nolint:nilerr // The caller goes on from there.
		}
		if err := c.write(record); err != nil {
			return 0, err
		}
		parsed = int(reader.InputOffset())
	}
}

func (c *csvCopier) write(record []string) error {
	c.line.Reset()
	if err := c.writer.Write(record); err != nil {
		return err
	}
	if c.writer.Flush(); c.line.Len() == 1 {
		c.WriteString(`""`) // Readers pass over an empty line.
	}
	c.Write(c.line.Bytes()[:c.line.Len()-1])
	_, err := c.WriteString(c.job.form.LineEnd)
	return err
}
