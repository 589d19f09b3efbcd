package records

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A Form is all that [Open] settles about a file. It is a plain value, which
// encoding/gob or encoding/json can hand to another process for [OpenForm].
type Form struct {
	Layout
	// Header is the header row as it stands in the input, without its line end.
	Header string
	// LineEnd is "\n", "\r\n" or "\r", as the first row ended in the input.
	LineEnd string
	// DoubledCR says that the lines really end in CR CR LF, for which LineEnd has "\r\n".
	DoubledCR bool
	// BodyLine is the line on which the rows start.
	BodyLine int64
	// Format is what the file was opened with.
	Format Format
}

// OpenForm opens a file, or a [blocks.Source.Range] of it, whose form is known. It neither looks for the header nor asks about it.
func OpenForm(ctx context.Context, source blocks.Source, form Form) (*Reader, error) {
	if form.Format.log() != nil {
		return Open(ctx, source, form.Format, form.Names...)
	}
	if err := form.Format.Validate(); err != nil {
		return nil, err
	}
	in, err := blocks.Open(ctx, source, form.Format.Encoding)
	if err != nil {
		return nil, err
	}
	if form.LineEnd == "\r" || form.DoubledCR {
		endLinesAtCR(in, form.Syntax, form.DoubledCR)
	}
	r, above := &Reader{Form: form, in: in}, form.Format
	above.Skip = int(form.BodyLine - 1)
	if err = skipLines(ctx, in, above); err == nil {
		r.sample, err = in.Peek(ctx, headSize)
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return r, nil
}
