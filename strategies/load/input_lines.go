package load

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// linesInput takes each line whole as one value.
type linesInput struct {
	in      *blocks.Input
	column  string
	format  records.Format
	summary records.Summary
}

func openLines(ctx context.Context, source blocks.Source, options Options) (input, error) {
	in, err := blocks.Open(ctx, source, options.Format.Encoding)
	if err != nil {
		return nil, err
	}
	head, err := in.Peek(ctx, 64<<10)
	if err != nil {
		in.Close()
		return nil, err
	}
	// Where there are line feeds, a carriage return on its own is data.
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(bytes.TrimRight(head, "\r"), '\r') >= 0 {
		in.Filter(func(text io.Reader) io.Reader { return returnsToFeeds{text} })
	}
	return &linesInput{in: in, column: options.Lines, format: options.Format}, nil
}

type returnsToFeeds struct{ io.Reader }

func (r returnsToFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

func (l *linesInput) names() ([]string, int) { return []string{strings.TrimSpace(l.column)}, 1 }

func (l *linesInput) close() { l.in.Close() }

func (l *linesInput) result() Result { return Result{Empty: l.summary.Blank, Scan: l.summary} }

func (l *linesInput) read(ctx context.Context, rules rules, out *batch.Builder) error {
	plan, err := blocks.NewPlan(reading(), 1, 0)
	if err != nil {
		return err
	}
	rules.fields[0].Notation = records.Notation{Point: cmp.Or(l.format.Decimal, '.')}
	return l.in.Scan(ctx, plan, blocks.Lines, func(_ int, block *blocks.Block) error { return l.addLines(block, rules, out) })
}

func (l *linesInput) addLines(block *blocks.Block, rules rules, out *batch.Builder) error {
	suspect := rules.checkText(block.Data, l.in.ValidText) != nil
	for rest, line := block.Data, block.Line; len(rest) > 0; line++ {
		end := bytes.IndexByte(rest, '\n')
		text := rest[:end]
		if rest = rest[end+1:]; end > 0 && text[end-1] == '\r' {
			text = text[:end-1]
		}
		if line <= int64(l.format.Skip) {
			continue
		}
		if len(text) == 0 {
			l.summary.Blank++
			continue
		}
		var err error
		if suspect {
			err = rules.checkText(text, l.in.ValidText)
		}
		if err == nil {
			err = addValue(out, rules.fields[0], text)
		}
		if l.summary.Rows++; err != nil {
			err = l.reject(line, err)
		} else {
			err = out.EndRow(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *linesInput) reject(line int64, cause error) error {
	bad := &blocks.LineError{Input: l.in.Name, Line: line, Err: cause}
	if !l.format.SkipBad {
		return fmt.Errorf("%w (--skip-bad passes over such rows)", bad)
	}
	l.summary.Append(records.Summary{Bad: 1, FirstBad: []*blocks.LineError{bad}})
	return nil
}
