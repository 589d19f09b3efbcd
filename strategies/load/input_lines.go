package load

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// linesInput takes each line whole as one value.
type linesInput struct {
	inputs  *blocks.List
	source  string
	column  string
	format  records.Format
	summary records.Summary
}

func openLines(_ context.Context, source blocks.Source, options Options) (input, error) {
	inputs, err := blocks.ListInputs(source, blocks.ListOptions{})
	if err != nil {
		return nil, err
	}
	return &linesInput{inputs: inputs, source: source.Name, column: strings.TrimSpace(options.Lines), format: options.Format}, nil
}

func (l *linesInput) list() *blocks.List     { return l.inputs }
func (l *linesInput) name() string           { return l.source }
func (l *linesInput) names() ([]string, int) { return []string{l.column}, 1 }
func (*linesInput) hasHeader() bool          { return false }
func (*linesInput) close()                   {}

func (l *linesInput) result() Result {
	return Result{Empty: l.summary.Blank, Scan: l.summary, Notices: slices.Concat(l.inputs.Notices, l.summary.Notices())}
}

func (l *linesInput) read(ctx context.Context, rules rules, out *batch.Builder) error {
	plan, err := blocks.NewPlan(inOrder(), 1, 0)
	if err != nil {
		return err
	}
	rules.fields[0].Notation = records.Notation{Point: cmp.Or(l.format.Decimal, '.')}
	for i := range l.inputs.Len() {
		in, err := records.OpenLines(ctx, l.inputs.At(i), l.format)
		if err != nil {
			return err
		}
		err = in.Scan(ctx, plan, blocks.Lines, func(_ int, block *blocks.Block) error { return l.addLines(in, i, block, rules, out) })
		if in.Close(); err != nil {
			return err
		}
	}
	return l.summary.Check()
}

func (l *linesInput) addLines(in *blocks.Input, index int, block *blocks.Block, rules rules, out *batch.Builder) error {
	records.EndLinesAtCR(block)
	suspect := rules.checkText(block.Data, in.ValidText) != nil
	for rest, line := block.Data, block.Line; len(rest) > 0; line++ {
		end := bytes.IndexByte(rest, '\n')
		text := rest[:end]
		if rest = rest[end+1:]; end > 0 && text[end-1] == '\r' {
			text = text[:end-1]
		}
		if len(text) == 0 {
			l.summary.Blank++
			continue
		}
		if len(l.format.Comment) == 1 && text[0] == l.format.Comment[0] {
			continue
		}
		var err error
		if suspect {
			err = rules.checkText(text, in.ValidText)
		}
		switch c := rules.fields[0]; {
		case err != nil:
		case l.format.IsNull(text):
			err = addNull(out, c)
		default:
			err = addValue(out, c, text)
		}
		if l.summary.Rows++; err != nil {
			err = l.summary.Reject(l.format, &blocks.LineError{Input: in.Name, Line: line, Err: err})
		} else {
			err = out.EndRow(batch.PlaceOf(index, line))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
