package groupby

import (
	"cmp"
	"context"
	"io"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
)

// A Partial holds the groups of an input, or of a part of one, before they are finished.
type Partial struct {
	scan  *groupscan.Scan[*state]
	query *query
}

// Scan is the first half of [Query]: it reads source. The partial result must be closed.
func Scan(ctx context.Context, source blocks.Source, options Options) (*Partial, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	q, _ := parseQuery(options) // valid
	scan, err := groupscan.Open(ctx, source, q.scan, q.newState)
	if err == nil {
		err = scan.Run(ctx, q.startWorker)
	}
	if err != nil {
		return nil, err
	}
	return &Partial{scan, q}, nil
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

// Result finishes the groups, and ends the merging. Line, if not nil, gives the true
// number of a line that a part of the input counted. Closing the rows closes the partial result.
func (p *Partial) Result(ctx context.Context, line func(int64) int64) (*Rows, error) {
	scan, q := p.scan, p.query
	notices, err := scan.Finish(line)
	if err = cmp.Or(err, q.ensureTotal(scan.Groups)); err != nil {
		return nil, err
	}
	entries, err := scan.Groups.Rank(ctx, q.top, q.rank)
	if err != nil {
		return nil, err
	}
	return &Rows{query: q, entries: entries, close: p.Close, Result: Result{
		Columns: q.columns(scan.Table.First), Summary: scan.Summary, TempBytes: scan.Groups.TempBytes(), Notices: notices, Strategy: scan.Strategy,
	}}, nil
}

// Close frees the memory and the temporary files.
func (p *Partial) Close() { p.scan.Close() }
