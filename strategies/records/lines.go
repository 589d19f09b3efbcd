package records

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// OpenLines opens one input in which every line is a record. Of the format it applies
// Encoding, Skip and SkipLast. A scan of it calls [EndLinesAtCR] for each block.
func OpenLines(ctx context.Context, source blocks.Source, format Format) (*blocks.Input, error) {
	if err := format.Validate(); err != nil {
		return nil, err
	}
	in, err := blocks.Open(ctx, source, format.Encoding)
	if err != nil {
		return nil, err
	}
	head, err := in.Peek(ctx, headSize)
	if doubled := bytes.Contains(head, []byte(doubledCRLF)); doubled || indexLoneCR(head) >= 0 {
		endLinesAtCR(in, Syntax{Delimiter: format.Delimiter, NoQuotes: format.Delimiter == 0}, doubled)
	}
	if err = cmp.Or(err, skipLines(ctx, in, format)); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func endLinesAtCR(in *blocks.Input, s Syntax, doubled bool) {
	in.Filter(func(text io.Reader) io.Reader { return transform.NewReader(text, &crToLF{syntax: s, doubled: doubled}) })
}

// skipLines passes over the format's first and last lines, which may be far more than a head holds.
func skipLines(ctx context.Context, in *blocks.Input, format Format) error {
	for last := int64(format.Skip); in.Line() <= last; {
		head, err := in.Peek(ctx, headSize)
		if err = cmp.Or(err, ctx.Err()); err != nil || len(head) == 0 {
			return err
		}
		for line := range bytes.Lines(head) {
			if in.Line() <= last {
				in.Skip(len(line))
			}
		}
	}
	if n := format.lastLines(); n > 0 {
		return in.DropLastLines(n, format.syntax().isBlankLine)
	}
	return nil
}
