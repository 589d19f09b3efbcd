package groupmax

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
)

// A Partial holds the winners of an input, or of a part of one, before they are put in order.
type Partial struct {
	scan      *groupscan.Scan[*winners]
	keys, top int
}

// Scan is the first half of [Iterate]: it reads source. The partial result must be closed.
func Scan(ctx context.Context, source blocks.Source, options Options) (*Partial, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	scan, err := groupscan.Open(ctx, source, options.scan(), func() *winners { return new(winners) })
	if err != nil {
		return nil, err
	}
	if first := scan.Table.First; first.Fields == 0 {
		scan.Close()
		return nil, fmt.Errorf("%s has no rows", first.Name())
	}
	p := &Partial{scan, 1 + len(options.MoreKeys), options.Top}
	if err := scan.Run(ctx, func(w *groupscan.Worker[*winners]) func() error { return newWorker(w, p.keys, p.top).add }); err != nil {
		return nil, err
	}
	return p, nil
}

// Write saves the partial result for [Partial.Merge], in place of [Partial.Result]. It splits the groups among
// shares, by a hash that is the same in every process. It writes every group, even where only a top is wanted.
func (p *Partial) Write(ctx context.Context, summary io.Writer, shares []io.Writer, _ bool) error {
	return p.scan.Write(ctx, summary, shares)
}

// Merge adds what was saved of a later part of the same input, with the same options. It may get only some of the shares, and no summary.
func (p *Partial) Merge(ctx context.Context, summary io.Reader, shares []io.Reader) error {
	return p.scan.Merge(ctx, summary, shares)
}

// Ranked is a [Result] whose rows are yet to be read.
type Ranked struct {
	*Result
	// All yields the rows, once, until the partial result is closed. Check [Result.Err] after it.
	All iter.Seq[Row]
}

// Result puts the winners in order, and ends the merging. Line, if not nil,
// gives the true number of a line that a part of the input counted.
func (p *Partial) Result(ctx context.Context, line func(int64) int64) (*Ranked, error) {
	notices, err := p.scan.Finish(line)
	if err != nil {
		return nil, err
	}
	result := &Result{Header: p.scan.Table.First.Header, Summary: p.scan.Summary, Notices: notices, Strategy: p.scan.Strategy}
	rows, err := p.rank(ctx, line, &result.err)
	if err != nil {
		return nil, err
	}
	result.TempBytes = p.scan.Groups.TempBytes()
	return &Ranked{result, rows}, nil
}

// Close frees the memory and the temporary files.
func (p *Partial) Close() { p.scan.Close() }
