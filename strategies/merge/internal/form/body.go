package form

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/rawfile"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// ErrCutOff marks a file that ends in the middle of a row.
var ErrCutOff = errors.New("the file seems to have been cut off")

// Spare is the capacity that a buffer needs past its length: for a line end, and for what checking reads past the rows.
const Spare = 2 + blocks.Padding

// A Body is the rows of a file that go to the output as they are. They are not taken apart,
// but checked for what would spoil the other files' rows: an open quote, a footer, another encoding or line end.
type Body struct {
	File *rawfile.File
	// Start and End bound what is left.
	Start, End int64
	// MissingLineEnd is what the last row lacks, once that has been checked.
	MissingLineEnd string
	// Space, if set, lends the capacity into which the next block is read. It is called only after rows were yielded.
	Space func() []byte

	reader *Reader
	// buffer begins with head, the start of the file, until more is read.
	buffer, head []byte
}

// InBuffer reports whether [Body.Blocks] has nothing to read, and so will yield once.
func (b *Body) InBuffer() bool { return b.End <= int64(len(b.head)) }

// Blocks checks the rows and yields them, whole and with their line ends.
func (b *Body) Blocks(yield func(rows []byte) error) error {
	for own, buffer := b.buffer, b.buffer; b.Start < b.End; b.head = nil {
		text := buffer[:min(int64(len(buffer)), b.End-b.Start)]
		if b.Start < int64(len(b.head)) {
			text = b.head[b.Start:min(int64(len(b.head)), b.End)]
		} else if err := b.File.Fill(text, b.Start); err != nil {
			return err
		}
		rows, err := b.check(text)
		switch {
		case err != nil:
			return err
		case len(rows) > 0:
			if err := yield(rows); err != nil {
				return err
			}
			buffer = b.nextBuffer(own)
		case len(text) > blocks.MaxRecord:
			return b.errorAt(b.Start, blocks.TooLong(blocks.MaxRecord))
		default: // There was no whole row to yield.
			if len(text) >= len(own) {
				size := min(4*len(own), blocks.MaxRecord+1)
				own = make([]byte, size, size+Spare)
			}
			buffer = own
		}
	}
	return nil
}

func (b *Body) nextBuffer(own []byte) []byte {
	if b.Space == nil {
		return own
	}
	const least = 8 << 10
	if space := b.Space(); cap(space) > least {
		return space[:cap(space)-Spare]
	}
	return own[:min(2*least, len(own))] // It takes only a little to get to fresh space.
}

// CheckMapped checks about size bytes of rows in a mapping of the file, and moves Start past them.
func (b *Body) CheckMapped(mapping []byte, size int64) (more bool, err error) {
	end := min(b.Start+size, b.End-Spare)
	if end > b.Start {
		rows, err := b.check(mapping[b.Start:end])
		if more = len(rows) > 0 && end < b.End-Spare; more || err != nil {
			return more, err
		}
	}
	return false, b.Blocks(discard) // The last row needs the spare capacity that a mapping lacks.
}

// CheckEnd is for rows that will be copied unseen. It reads them all only if
// the last line is not plainly a whole row, since that may lie inside quotes.
func (b *Body) CheckEnd() error {
	const tailSize = 4 << 10
	b.head = nil
	tail := b.buffer[:min(tailSize, b.End-b.Start)]
	if err := b.File.Fill(tail, b.End-int64(len(tail))); err != nil {
		return err
	}
	f := b.reader.form
	last := tail[bytes.LastIndexByte(f.trimBlank(tail), '\n')+1:]
	if len(last) < tailSize && tail[len(tail)-1] == '\n' && b.reader.checkLastRow(last, true) == nil && f.checkTotal(tail) == nil {
		return nil
	}
	start := b.Start
	defer func() { b.Start = start }()
	return b.Blocks(discard)
}

func discard([]byte) error { return nil }

// check takes the next text of the file, and returns the rows in it that have passed.
// It holds back the last row that is not blank, until it is known whether that is the file's last.
func (b *Body) check(text []byte) (rows []byte, err error) {
	f, start := b.reader.form, b.Start
	length, _ := f.frame(f.trimBlank(text))
	switch {
	case start+int64(len(text)) == b.End:
		b.Start, b.MissingLineEnd = b.End, f.missingLineEnd(text)
		text = append(text, b.MissingLineEnd...)
		rows = text
		if err := cmp.Or(b.reader.checkLastRow(rows[length:], b.MissingLineEnd == ""), f.checkTotal(rows)); err != nil {
			return nil, b.errorAt(start+int64(length), err)
		}
	case length == 0 && len(text) > blocks.MaxRecord: // Perhaps it is blank rows that take the room.
		length, _ = f.frame(text)
		fallthrough
	default:
		b.Start, rows = start+int64(length), text[:length]
	}
	if f.layout.CheckQuotes(rows) != nil || f.mayHoldLoneCR(rows) {
		if err := b.checkEach(rows, start); err != nil {
			return nil, err
		}
	}
	if invalid := b.reader.text.observe(rows); invalid >= 0 {
		b.reader.text.invalidLine, err = b.lineAt(start + int64(invalid))
	}
	return rows, err
}

// mayHoldLoneCR reports a carriage return that no line feed follows, even if it stands in quotes.
func (f *Form) mayHoldLoneCR(rows []byte) bool {
	// Counting is quicker than visiting the end of every row.
	if f.LineEnd == "\r\n" && bytes.Count(rows, []byte{'\r'}) == bytes.Count(rows, []byte{'\n'}) {
		return false
	}
	for {
		i := bytes.IndexByte(rows, '\r')
		if i < 0 {
			return false
		}
		if rows = rows[i+1:]; !hasPrefix(rows, "\n") && !hasPrefix(rows, "\r") {
			return true
		}
	}
}

// checkEach looks among the rows from an offset on for one that bare quotes or carriage returns have made of several.
func (b *Body) checkEach(rows []byte, start int64) error {
	f, record := b.reader.form, &b.reader.record
	for length := 1; length > 0; rows, start = rows[length:], start+int64(length) {
		length, _ = record.Split(rows, f.Delimiter)
		err := f.layout.CheckQuotes(rows[:length])
		for i, field := range record.Fields {
			// With the right number of fields, the return is part of a value.
			if n := len(record.Fields); (n != f.layout.Fields || n == 1) && !record.Quoted[i] && bytes.IndexByte(field, '\r') >= 0 {
				err = records.ErrLineEnds
			}
		}
		if err != nil {
			return b.errorAt(start, err)
		}
	}
	return nil
}

// trimBlank drops the white space and empty fields at the end of text.
func (f *Form) trimBlank(text []byte) []byte {
	end := len(text)
	for end > 0 && (text[end-1] == f.Delimiter || strings.IndexByte("\n\r \t\x1a", text[end-1]) >= 0) {
		end--
	}
	return text[:end]
}

func (f *Form) missingLineEnd(text []byte) string {
	switch text[len(text)-1] {
	case '\n':
		return ""
	case '\r':
		return "\n"
	}
	return f.LineEnd
}

// checkLastRow judges the last row of a file, with the blank rows below it. Ended says that the file had a final line end.
func (r *Reader) checkLastRow(rows []byte, ended bool) error {
	f, length := r.form, bytes.IndexByte(rows, '\n')+1
	if bytes.IndexByte(rows, '"') >= 0 {
		if length, _ = r.record.Split(rows, f.Delimiter); length == 0 {
			return option.Errorf("%w: this row leaves a quote open to the end; complete or remove it, or if quotes are plain text set %v, or if backslashes escape them %v",
				ErrCutOff, option.Name("Quote").To(records.None), option.Name("Escape"))
		}
	}
	if !f.asksAboutFooter() {
		return nil
	}
	question := f.layout.CheckLastRow(rows[:length])
	if question == nil || ended || length < len(rows) {
		return question
	}
	_, _ = r.record.Split(rows, f.Delimiter) // Only the count is wanted.
	if n := len(r.record.Fields); n < f.layout.Fields {
		return option.Errorf("%w: its last row has no line end and has %d of %d fields; complete that row, or if it is a footer set %v",
			ErrCutOff, n, f.layout.Fields, option.Name("SkipLast").To(1))
	}
	return question
}

// checkTotal asks about a total above the footer that ends rows, or that was cut from them.
func (f *Form) checkTotal(rows []byte) error {
	return f.layout.CheckTotal(rows, f.opts.Format.SkipLast)
}

func (f *Form) asksAboutFooter() bool { return f.opts.Format.SkipLast == nil }

func (b *Body) errorAt(offset int64, cause error) error {
	line, err := b.lineAt(offset)
	if err != nil {
		return err
	}
	return &blocks.LineError{Input: b.File.Path(), Line: line, Err: cause}
}

// lineAt reads the file again, so that copying need not count lines.
func (b *Body) lineAt(offset int64) (line int64, err error) {
	buffer := make([]byte, min(offset, 64<<10))
	for at := int64(0); at < offset && err == nil; at += int64(len(buffer)) {
		buffer = buffer[:min(offset-at, int64(len(buffer)))]
		err = b.File.Fill(buffer, at)
		line += int64(bytes.Count(buffer, []byte{'\n'}))
	}
	return line + 1, err
}
