// Package form reconciles the inputs of a merge. It settles the output's form from the
// first of them, and then decides for each whether its rows can be copied or must be rewritten.
package form

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Options are those of package merge.
type Options struct {
	Format       records.Format
	Union, Check bool
	Inflate      *blocks.Inflater
}

func (o *Options) skipsLast() bool { return o.Format.SkipLast != nil && *o.Format.SkipLast > 0 }

// A Form is the way that the first input is written, which the output follows.
type Form struct {
	// Opening is what the output starts with.
	Opening   []byte
	Delimiter byte
	LineEnd   string

	inputs *blocks.List
	opts   Options
	// pipes holds, by index, the inputs that can be read only once and whose headers were needed.
	pipes map[int]*table

	// first is the first input that is not empty. It may be closed.
	first *table
	// header has no line end. It and layout include what a union adds.
	header     string
	layout     records.Layout
	headerKind textKind
	utf16      encoding.Encoding // nil for UTF-8 and whatever else extends ASCII
	frame      blocks.Framer
	// plainRows says that the options and the encoding leave rows as they are written.
	plainRows bool

	// known is for the header that was last found to need rewriting.
	known                   atomic.Pointer[rewriter]
	seen                    encodings
	rewritten               atomic.Int64
	titled, decimalsInDoubt atomic.Bool
}

// Settle reads the first header, and for a union all the others too.
func Settle(ctx context.Context, inputs *blocks.List, opts Options) (*Form, error) {
	f := &Form{inputs: inputs, opts: opts, pipes: map[int]*table{}}
	r := f.NewReader()
	defer r.Close()
	var err error
	for i := 0; i < inputs.Len() && (f.Empty() || opts.Union) && err == nil; i++ {
		if err = ctx.Err(); err == nil && (f.Empty() || !r.opensLikeFirst(i)) {
			err = f.learnFrom(ctx, i)
		}
	}
	if err == nil && f.layout.Names != nil {
		f.headerKind = kindOfHeader(f.header, 1)
		f.Opening = append(f.Opening, f.header+f.LineEnd...)
	}
	if err == nil {
		f.Opening, err = f.encode(f.Opening)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close closes the pipes that are still open.
func (f *Form) Close() {
	for _, t := range f.pipes {
		t.Close()
	}
}

// Empty reports whether every input is.
func (f *Form) Empty() bool { return f.first == nil }

// Rewritten counts the inputs so far whose rows were not copied.
func (f *Form) Rewritten() int { return int(f.rewritten.Load()) }

// Notices tells what the user should know of the inputs so far.
func (f *Form) Notices() (notices []option.Message) {
	if f.titled.Load() {
		notices = append(notices, option.Messagef(
			"lines above a header were taken for a title and left out; %v takes each file's first line as its header", option.Name("Header")))
	}
	if f.decimalsInDoubt.Load() {
		notices = append(notices, option.Messagef(
			"files with and without ';' between fields were merged, and their numbers kept as written; if their decimal marks differ, the output has both"))
	}
	return notices
}

func (f *Form) learnFrom(ctx context.Context, i int) error {
	t, err := f.openTable(ctx, i, f.opts.Format)
	if err != nil {
		return err
	}
	if f.inputs.Reopens(i) {
		defer t.Close()
	} else {
		f.pipes[i] = t
	}
	switch {
	case t.Fields == 0:
		return nil
	case !f.Empty():
		return f.addColumns(t)
	}
	f.first, f.header, f.layout = t, t.Header, t.Layout
	f.layout.Names = slices.Clone(t.Names)
	f.Delimiter, f.LineEnd, f.frame = t.Delimiter, t.LineEnd, t.Framer()
	if mark := f.byteOrderMark(i); mark != nil {
		f.Opening, f.utf16, f.seen.unicode = []byte(byteOrderMark), utf16Of(mark), &sample{input: i}
	}
	f.plainRows = t.Plain() && !t.Ragged && f.utf16 == nil && f.opts.Format.Encoding == ""
	return nil
}

// byteOrderMark returns that of a plain file, or nil.
func (f *Form) byteOrderMark(i int) []byte {
	r := f.NewReader()
	defer r.Close()
	if head := r.peek(i, len(byteOrderMark)); utf16Of(head) != nil || string(head) == byteOrderMark {
		return head
	}
	return nil
}

// headSize is how much of a file [Form.bodyStart] needs.
func (f *Form) headSize() int {
	if f.layout.Names == nil {
		return 4<<10 + 64*f.layout.Fields
	}
	return len(byteOrderMark) + len(f.header) + len("\r\n")
}

// bodyStart reports whether a file that begins with head is plainly in the
// output's form, and if so where its rows start. It compares bytes only.
func (f *Form) bodyStart(head []byte) (start int64, same bool) {
	if !f.plainRows || f.LineEnd == "\r" || f.opts.Format.Skip > 0 {
		return 0, false
	}
	text := bytes.TrimPrefix(head, []byte(byteOrderMark))
	start = int64(len(head) - len(text))
	if f.layout.Names == nil {
		return start, !blocks.IsPacked(head) && f.startsWithRow(text)
	}
	return start + int64(len(f.header)+len(f.LineEnd)), hasPrefix(text, f.header) && hasPrefix(text[len(f.header):], f.LineEnd)
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// startsWithRow stands in for the comparison of headers when there are none.
func (f *Form) startsWithRow(text []byte) bool {
	end := bytes.IndexAny(text, "\r\n")
	if end < 0 || !hasPrefix(text[end:], f.LineEnd) || !utf8.Valid(text[:end]) || bytes.IndexByte(text[:end], 0) >= 0 {
		return false
	}
	// "1,5;2" has two fields either way, so more rows must tell the delimiter.
	if f.opts.Format.Delimiter == 0 && f.Delimiter == ',' && bytes.ContainsAny(text[:end], ";\t|") {
		return false
	}
	layout, err := records.Sniff(text[:end+len(f.LineEnd)], records.Format{NoHeader: true, Delimiter: f.Delimiter})
	return err == nil && layout.Fields == f.layout.Fields
}

// describes reports whether t is in the form f, apart from what stands above its header.
func (f *Form) describes(t *table) bool {
	return f.plainRows && t.Header == f.header && t.Fields == f.layout.Fields && t.Delimiter == f.Delimiter && t.LineEnd == f.LineEnd
}
