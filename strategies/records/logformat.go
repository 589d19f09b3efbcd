package records

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A logFormat makes named columns of lines, for the same batches that CSV fills.
type logFormat struct {
	name string
	// recognize reports whether a file that begins with head is plainly in this format.
	recognize func(head []byte) bool
	// names returns the columns of a file that begins with head, given those that are wanted. If it is nil, any name is a column.
	names func(head []byte, wanted []string) []string
	// advance, if set, sees the blocks in order, and returns the state with which the next one starts.
	advance func(state any, block []byte) any
	// check goes with advance. It is given the state after the last block, and reports a column that the file turned out to lack.
	check func(state any, column string) error
	// newParser returns one worker's parser of the named columns. That is given whole lines with padding behind them.
	newParser func(columns []string, kernels vector.Kernels) func(text []byte, rows *logRows)
}

// FormatNames lists the values of [Format.Name].
func FormatNames() []string {
	names := []string{CSV}
	for _, log := range logFormats {
		names = append(names, log.name)
	}
	return names
}

// log returns nil for CSV.
func (f Format) log() *logFormat {
	if i := slices.IndexFunc(logFormats, func(log logFormat) bool { return log.name == f.Name }); i >= 0 {
		return &logFormats[i]
	}
	return nil
}

// askForLogFormat refuses to read a log as CSV, unless the format says how.
func askForLogFormat(head []byte, format Format) error {
	if format.Name != "" || format.Delimiter != 0 {
		return nil
	}
	if name := LogFormatOf(head); name != "" {
		return askf("this looks like a log in the %s format, not like CSV; set %v, or %v if it is CSV", name, formatOption.To(name), formatOption.To(CSV))
	}
	return nil
}

func (r *Reader) settleLog(ctx context.Context, wanted []string) error {
	head, err := r.in.Peek(ctx, headSize)
	if err != nil || len(head) == 0 {
		return err
	}
	if r.anyName = r.log.names == nil; r.anyName {
		r.Names = slices.Compact(slices.Sorted(slices.Values(wanted)))
	} else {
		r.Names = r.log.names(head, wanted)
	}
	r.Syntax = Syntax{Delimiter: ',', NoQuotes: true}
	r.Fields = max(len(r.Names), 1)
	return nil
}

// frameLines is [blocks.Lines] by a kernel, which fetches mapped text ahead.
func frameLines() blocks.Framer {
	kernels := vector.Best()
	return func(data []byte) (length, lines int) {
		lines, _ = kernels.Survey(data)
		return bytes.LastIndexByte(data, '\n') + 1, lines
	}
}

// followLog makes a plan keep the state of a log. After the scan, check finds the columns that the file lacks.
func (r *Reader) followLog(plan *blocks.Plan, columns []int) (check func() error) {
	var last any
	if r.log.advance != nil {
		r.in.KeepWhole()
		plan.Advance = func(state any, block []byte) any {
			last = r.log.advance(state, block)
			return last
		}
	}
	return func() error {
		for _, column := range columns {
			if last == nil || column == Absent {
				continue
			}
			if err := r.log.check(last, r.Names[column]); err != nil {
				return fmt.Errorf("%s: %w", r.Name(), err)
			}
		}
		return nil
	}
}

// logRows collects the rows that a log's parser finds. A line for which it adds none is passed over.
type logRows struct {
	// state starts as what the format's advance made of the blocks before. The parser may update it.
	state any
	// bounds has for each row its start and that of the next line, and then for each column its start and its end plus one.
	bounds []uint32
	// finish, if the parser sets it, does the rest of the work on a column. A filter may have dropped most rows by then.
	finish func(column int, c *Column, rows int)

	worker *worker
	stride int
	// late is the number of columns that are finished after the filter.
	late int
	// decoded holds the values that are not spans of the text. Their offsets in bounds have inDecoded added.
	decoded    []byte
	hasDecoded []bool
	// line is that of the offset counted.
	line    int64
	counted int
}

// inDecoded is above any offset in a window of text, which holds no more than one record of the greatest length.
const inDecoded = 1 << 30

// add adds the line from start up to next as a row, with all its columns empty.
func (l *logRows) add(start, next int) {
	spans := l.addUnset(start, next)
	for i := range spans {
		spans[i] = uint32(start + i&1)
	}
}

// addUnset is add for a parser that sets every column. It returns their part of bounds.
func (l *logRows) addUnset(start, next int) []uint32 {
	at := len(l.bounds)
	if cap(l.bounds) < at+l.stride {
		l.bounds = append(l.bounds, make([]uint32, at+l.stride)...)
	}
	l.bounds = l.bounds[:at+l.stride]
	row := l.bounds[at:]
	row[0], row[1] = uint32(start), uint32(next)
	return row[2:]
}

// end says where the line of the latest row ends, if add was not told.
func (l *logRows) end(next int) { l.bounds[len(l.bounds)-l.stride+1] = uint32(next) }

// set makes text[from:to] a column of the latest row.
func (l *logRows) set(column, from, to int) {
	at := len(l.bounds) - l.stride + 2 + 2*column
	l.bounds[at], l.bounds[at+1] = uint32(from), uint32(to)+1
}

// setText is set for a value that does not stand in the text. It is copied.
func (l *logRows) setText(column int, value []byte) {
	from := inDecoded + len(l.decoded)
	l.decoded, l.hasDecoded[column] = append(l.decoded, value...), true
	l.set(column, from, from+len(value))
}

// drop takes back the latest row.
func (l *logRows) drop() { l.bounds = l.bounds[:len(l.bounds)-l.stride] }

// reject reports a bad line, which has no row. Calls come in the order of the text.
func (l *logRows) reject(start int, cause error) {
	l.line, l.counted = l.line+int64(countLines(l.worker.rest[l.counted:start])), start
	l.worker.rejectMalformed(l.line, Absent, cause)
}

func newLogParser(w *worker) func() {
	names := make([]string, len(w.columns))
	for i, column := range w.columns {
		if column != Absent {
			names[i] = w.reader.Names[column]
		}
	}
	parse, indexes := w.reader.log.newParser(names, w.kernels), pairIndexes(w.columns)
	l := &logRows{worker: w, stride: 2 + 2*len(names), hasDecoded: make([]bool, len(names))}
	// Null markers are noted by parsed row, and so before any row is dropped.
	if w.reader.lateColumns > 0 && w.reader.Format.Null == nil {
		l.late, w.afterFilter = w.reader.lateColumns, func() {
			for i := 0; l.finish != nil && i < l.late; i++ {
				l.finish(i, &w.batch.Columns[i], w.batch.Len)
			}
		}
	}
	return func() {
		text := w.rest
		if len(text) > window {
			text = text[:window+bytes.IndexByte(text[window:], '\n')+1]
		}
		l.state, l.bounds, l.decoded, l.line, l.counted = w.logState, l.bounds[:0], l.decoded[:0], w.line, 0
		clear(l.hasDecoded)
		parse(text, l)
		rows := len(l.bounds) / l.stride
		lines := rows
		if l.length() < len(text) {
			lines = countLines(text)
		}
		l.fillBatch(rows, parsedRows{
			data: text, offset: w.offset(), firstLine: w.line,
			bounds: l.bounds, stride: l.stride, rowEnd: 1, consecutive: lines == rows,
		}, indexes)
		w.rest, w.line, w.logState = w.rest[len(text):], w.line+int64(lines), l.state
	}
}

// length returns how much of the text is in rows.
func (l *logRows) length() (bytes int) {
	for at := 0; at < len(l.bounds); at += l.stride {
		bytes += int(l.bounds[at+1] - l.bounds[at])
	}
	return bytes
}

// noteKey lets the summary tell of a name that no line has, which is likely mistyped.
func (l *logRows) noteKey(column, rows int) {
	w := l.worker
	if index := w.columns[column]; index != Absent && !w.summary.hasValue[w.reader.Names[index]] {
		row := 0
		for row < rows && len(w.batch.Columns[column].Text(row)) == 0 {
			row++
		}
		w.summary.noteKey(w.reader.Names[index], row < rows)
	}
}

func (l *logRows) fillBatch(rows int, parsed parsedRows, indexes []int) {
	b := &l.worker.batch
	if b.reset(rows, parsed, 0); rows == 0 {
		return
	}
	for i, index := range indexes {
		c := &b.Columns[i]
		c.set(vector.Fields{Data: b.data, Bounds: b.bounds[index:], Stride: b.stride}, false)
		if l.hasDecoded[i] {
			c.rewrite(rows, func(dst []byte, fields *vector.Fields, row int) []byte {
				if from, next := fields.Bounds[row*l.stride], fields.Bounds[row*l.stride+1]; from >= inDecoded {
					return append(dst, l.decoded[from-inDecoded:next-inDecoded-1]...)
				}
				return append(dst, fields.Text(row)...)
			})
		}
		if l.worker.reader.anyName {
			l.noteKey(i, rows)
		}
		if l.finish != nil && i >= l.late {
			l.finish(i, c, rows)
		}
		if format := &l.worker.reader.Format; format.Null != nil {
			c.emptyNulls(rows, format)
		}
	}
}
