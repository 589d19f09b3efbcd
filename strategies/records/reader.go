package records

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// headSize is how much text settles a file's form, unless its records are longer.
const headSize = 64 << 10

// A Reader is one open file whose form is settled.
type Reader struct {
	Form
	// Index is the file's place among the inputs of its [Table].
	Index int

	in  *blocks.Input
	log *logFormat // nil for CSV
	// anyName says that the log has a column for any name, so Names holds just the wanted ones.
	anyName bool
	// lateColumns is how many of the wanted columns are not read until a filter has been applied.
	lateColumns int
	// sample holds whole records from the start of the body.
	sample []byte

	// A later file of a table has first set, and from holds the index here of each of that one's columns.
	first *Reader
	from  []int
	// start is the position of the file's first byte.
	start Position

	mu        sync.Mutex
	notations map[int]settledNotation
}

// Open opens a single input and reads up to the end of its header.
// Wanted lists names that the header may hold, which help to find it.
func Open(ctx context.Context, source blocks.Source, format Format, wanted ...string) (*Reader, error) {
	if err := format.Validate(); err != nil {
		return nil, err
	}
	return open(ctx, source, format, wanted, nil)
}

// open takes the first file of a table, if there is one, as a hint.
func open(ctx context.Context, source blocks.Source, format Format, wanted []string, first *Reader) (*Reader, error) {
	r := &Reader{Form: Form{Format: format, LineEnd: "\n"}, log: format.log(), first: first}
	var err error
	settle := r.settleCSV
	if r.log != nil {
		r.in, err = OpenLines(ctx, source, format)
		settle = r.settleLog
	} else {
		r.in, err = blocks.Open(ctx, source, format.Encoding)
	}
	if err != nil {
		return nil, err
	}
	if err := settle(ctx, wanted); err != nil {
		r.Close()
		return nil, r.explainOpenQuote(err)
	}
	r.BodyLine = r.in.Line()
	return r, nil
}

// Close releases the input.
func (r *Reader) Close() { r.in.Close() }

// Name stands for the input in messages.
func (r *Reader) Name() string { return r.in.Name }

// Size returns the number of bytes below the header, if that can be known.
func (r *Reader) Size() (size int64, known bool) { return r.in.Size() }

// Verbatim reports whether the rows are the bytes of a regular file that [Reader.Span] gives, in plain RFC 4180.
func (r *Reader) Verbatim() bool {
	_, known := r.Size()
	return known && r.Plain() && !r.Ragged && r.log == nil
}

// Span returns the offsets in a regular file between which the rows lie.
func (r *Reader) Span() (start, end int64) {
	_, start, end = r.in.File()
	return start, end
}

// ValidText reports whether text from this input was valid in its encoding.
// If not, the error to give is [blocks.ErrEncoding].
func (r *Reader) ValidText(text []byte) bool { return r.in.ValidText(text) }

// CheckHeader returns an error if the header is not valid text.
// A task calls it if it uses the whole header.
func (r *Reader) CheckHeader() error {
	if header := []byte(r.Header); !r.ValidText(header) {
		return &blocks.LineError{Input: r.Name(), Line: max(r.BodyLine-1-int64(countLines(header)), 1), Err: blocks.ErrEncoding}
	}
	return nil
}

func (r *Reader) settleCSV(ctx context.Context, wanted []string) error {
	if err := r.settleLineEnd(ctx, wanted); err != nil {
		return err
	}
	if err := skipLines(ctx, r.in, r.Format); err != nil {
		return err
	}
	for size := headSize; ; size = min(size*4, blocks.MaxRecord+headSize) {
		head, err := r.in.Peek(ctx, size)
		if err != nil {
			return err
		}
		peeked, whole := len(head), len(head) < size
		if whole {
			head = append(slices.Clip(head), '\n')
		}
		format := r.formatFor(head)
		if err := askForLogFormat(head, format); err != nil {
			return &blocks.LineError{Input: r.Name(), Line: r.in.Line(), Err: err}
		}
		best := bestReading(head, format, wanted, int(r.in.Line()-1))
		// A few rows are needed to tell a title from a header.
		if !whole && len(best.rows) < 3 && size <= blocks.MaxRecord {
			continue
		}
		if err := r.adopt(best, head, whole, format); err != nil {
			return &blocks.LineError{Input: r.Name(), Line: r.in.Line() + int64(countLines(head[:best.problemAt])), Err: err}
		}
		r.in.Skip(min(best.BodyStart, peeked))
		return nil
	}
}

// settleLineEnd has carriage returns turned into line feeds, if one ends the first line.
func (r *Reader) settleLineEnd(ctx context.Context, wanted []string) error {
	syntax := r.Format.syntax()
	for size := headSize; ; size *= 4 {
		head, err := r.in.Peek(ctx, size)
		if err != nil {
			return err
		}
		whole := len(head) < size
		if !whole {
			head = bytes.TrimRight(head, "\r") // A line feed may yet follow.
		}
		if end := syntax.oddLineEnd(head); end != "" {
			// Which quotes open a field depends on the delimiter.
			syntax.Delimiter = bestReading(append(bytes.ReplaceAll(head, crlf[:1], crlf[1:]), '\n'), r.Format, wanted, 0).Delimiter
			r.DoubledCR, r.LineEnd = end == doubledCRLF, strings.Replace(end, doubledCRLF, "\r\n", 1)
			endLinesAtCR(r.in, syntax, r.DoubledCR)
			return nil
		}
		if whole || size > blocks.MaxRecord || bytes.IndexByte(head, '\n') >= 0 {
			return nil
		}
	}
}

// formatFor returns the format for what is left after the skipped lines.
// A file that opens with the first file's header needs no search for its own.
func (r *Reader) formatFor(head []byte) Format {
	format := r.Format
	format.Skip = 0
	if f := r.first; f != nil && f.Names != nil && bytes.HasPrefix(head, []byte(f.Header+f.LineEnd)) {
		format.Delimiter, format.Header = f.Delimiter, true
	}
	return format
}

func (r *Reader) adopt(best reading, head []byte, whole bool, format Format) error {
	r.Layout, r.sample = best.Layout, head[best.BodyStart:]
	if best.Fields > 0 && bytes.HasSuffix(head[:best.rows[0].end], crlf) {
		r.LineEnd = "\r\n"
	}
	header := head[best.HeaderStart:best.BodyStart]
	switch {
	case best.Fields == 0 && !whole:
		return blocks.TooLong(blocks.MaxRecord)
	case best.Fields == 0 && len(bytes.TrimSpace(r.sample)) > 0:
		return blocks.ErrOpenQuote
	case bytes.IndexByte(header, 0) >= 0:
		return fmt.Errorf("the header holds a NUL byte, so this is not CSV text, or %w", blocks.ErrEncoding)
	case best.problem != nil || best.Names == nil:
		return best.problem
	}
	r.Header = string(trimLineEnd(header))
	var names Record
	if _, err := names.SplitAs(header, r.Syntax); err != nil {
		return r.explainMalformed(header, &names.cut)
	}
	if err := r.CheckQuotes(header); err != nil {
		return err
	}
	if !format.Header && best.headerLooksLikeData(format) {
		return errHeaderLooksLikeData
	}
	return nil
}
