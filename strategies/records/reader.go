package records

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// headSize is how much text settles a file's form, unless its records are longer.
const headSize = 64 << 10

// A Reader is an open CSV input whose form is settled.
type Reader struct {
	Layout
	// Header is the header row as it stands in the input, without its line end.
	Header string
	// LineEnd is "\n", "\r\n" or "\r", as the first row ended in the input.
	LineEnd string

	in     *blocks.Input
	format Format
	sample []byte // whole records from the start of the body
}

// Open opens a source and reads up to the end of its header.
// Wanted lists names that the header may hold, which help to find it.
func Open(ctx context.Context, source blocks.Source, format Format, wanted ...string) (*Reader, error) {
	if err := format.Validate(); err != nil {
		return nil, err
	}
	in, err := blocks.Open(ctx, source, format.Encoding)
	if err != nil {
		return nil, err
	}
	r := &Reader{in: in, format: format, LineEnd: "\n"}
	if err := r.settle(ctx, wanted); err != nil {
		in.Close()
		return nil, err
	}
	return r, nil
}

// Close releases the input.
func (r *Reader) Close() { r.in.Close() }

// Name stands for the input in messages.
func (r *Reader) Name() string { return r.in.Name }

// Size returns the number of bytes below the header, if that can be known.
func (r *Reader) Size() (size int64, known bool) { return r.in.Size() }

// ValidText reports whether text from this input was valid in its encoding.
// If not, the error to give is [blocks.ErrEncoding].
func (r *Reader) ValidText(text []byte) bool { return r.in.ValidText(text) }

func (r *Reader) settle(ctx context.Context, wanted []string) error {
	for size := headSize; ; {
		head, err := r.in.Peek(ctx, size)
		if err != nil {
			return err
		}
		whole := len(head) < size
		// A carriage return at the very end of the head may yet be followed by a line feed.
		if r.LineEnd != "\r" && EndsLinesWithCR(head) && (whole || EndsLinesWithCR(bytes.TrimRight(head, "\r"))) {
			r.in.Filter(func(text io.Reader) io.Reader { return transform.NewReader(text, CRToLF(r.format.Delimiter)) })
			r.LineEnd = "\r"
			continue
		}
		if r.format.Skip > 0 {
			if err := r.skipLines(ctx); err != nil {
				return err
			}
			continue
		}
		peeked := len(head)
		if whole {
			head = append(slices.Clip(head), '\n')
		}
		best, err := bestReading(head, r.format, wanted)
		// A few rows are needed to tell a title from a header.
		if !whole && len(best.rows) < 3 && size <= blocks.MaxRecord {
			size = min(size*4, blocks.MaxRecord+headSize)
			continue
		}
		r.in.Skip(min(best.HeaderStart, peeked))
		if err == nil {
			err = r.adopt(best, head, whole)
		}
		if err != nil {
			return &blocks.LineError{Input: r.Name(), Line: r.in.Line(), Err: err}
		}
		r.in.Skip(min(best.BodyStart, peeked) - min(best.HeaderStart, peeked))
		return nil
	}
}

// skipLines uses up the format's lines to skip, which may be far more than a head holds.
func (r *Reader) skipLines(ctx context.Context) error {
	last := int64(r.format.Skip)
	for r.format.Skip = 0; r.in.Line() <= last; {
		head, err := r.in.Peek(ctx, headSize)
		if err = cmp.Or(err, ctx.Err()); err != nil || len(head) == 0 {
			return err
		}
		for line := range bytes.Lines(head) {
			if r.in.Line() <= last {
				r.in.Skip(len(line))
			}
		}
	}
	return nil
}

func (r *Reader) adopt(best reading, head []byte, whole bool) error {
	r.Layout, r.sample = best.Layout, head[best.BodyStart:]
	if best.Fields > 0 && bytes.HasSuffix(head[:best.rows[0].end], crlf) {
		r.LineEnd = "\r\n"
	}
	switch {
	case best.Fields == 0 && !whole:
		return blocks.TooLong(blocks.MaxRecord)
	case best.Fields == 0 && len(bytes.TrimSpace(r.sample)) > 0:
		return blocks.ErrOpenQuote
	case best.Fields == 0:
		return nil
	case bytes.IndexByte(head[best.HeaderStart:best.rows[0].end], 0) >= 0 && best.Names != nil:
		return fmt.Errorf("the header holds a NUL byte, so this is not CSV text, or %w", blocks.ErrEncoding)
	case best.Names == nil:
		return nil
	}
	header := head[best.HeaderStart:best.BodyStart]
	r.Header = string(trimLineEnd(header))
	if _, err := new(Record).Split(header, r.Delimiter); err != nil {
		return err
	}
	if !r.format.Header && best.headerLooksLikeData() {
		return errHeaderLooksLikeData
	}
	return nil
}

// CheckHeader returns an error if the header is not valid text.
// A task calls it if it uses the whole header.
func (r *Reader) CheckHeader() error {
	if header := []byte(r.Header); !r.ValidText(header) {
		return &blocks.LineError{Input: r.Name(), Line: max(r.in.Line()-1-int64(countLines(header)), 1), Err: blocks.ErrEncoding}
	}
	return nil
}
