// Package groupscan is what groupby and groupmax share: their strategies, the
// division of their memory, and the scan from an input to filtered batches with keys.
package groupscan

import (
	"cmp"
	"context"
	"encoding/gob"
	"io"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Strategies returns the ways in which rows can be grouped. All give the same result.
func Strategies() axis.Space {
	const best = "read=auto/fanout=errgroup/parse=simd/table=hybrid"
	return axis.Space{
		Axes:     []axis.Axis{blocks.Read, blocks.FanOut, records.Parse, groups.Tables},
		Optional: []axis.Axis{blocks.Inflate},
		Best:     best,
		Ladder: []string{
			"read=bufio/fanout=serial/parse=csv/table=locked",
			"read=bufio/fanout=channel/parse=csv/table=locked",
			"read=bufio/fanout=channel/parse=bytes/table=locked",
			"read=bufio/fanout=channel/parse=bytes/table=private",
			"read=mmap/fanout=errgroup/parse=bytes/table=private",
			"read=mmap/fanout=errgroup/parse=simd/table=private",
			"read=mmap/fanout=errgroup/parse=simd/table=open",
			best,
		},
	}
}

// Options holds what the options of both tasks have in common.
type Options struct {
	// A batch has the columns Keys, and then Values.
	Keys, Values []records.Field
	Where        []string
	Format       records.Format

	// Memory is the cap for the whole process. Zero means [groups.FreeMemory].
	Memory             int64
	TempDir, Strategy  string
	Workers, BlockSize int
}

// Validate refuses options that no input could meet.
func (o Options) Validate() error {
	for _, key := range o.Keys {
		if key.Name == "" {
			return option.Invalidf("%v needs the name or position of a column", key.Option)
		}
	}
	if o.Memory != 0 && o.Memory < LeastMemory {
		return option.Invalidf("%v must be 64MB or more", option.Name("Memory"))
	}
	_, err := records.ParseFilter(o.Where)
	return cmp.Or(err, o.Format.Validate(),
		option.AtMost("Workers", o.Workers, blocks.MaxWorkers), option.AtMost("BlockSize", o.BlockSize, blocks.MaxBlockSize))
}

// A Scan is an open input, with the groups of its rows.
type Scan[S groups.State] struct {
	Table  *records.Table
	Groups *groups.Grouper[S]
	// Strategy is the full name of what read the rows.
	Strategy string
	// Summary counts the rows, once they are read.
	Summary records.Summary

	choice axis.Choice
	plan   records.Plan
	filter records.Filter
	keys   int
}

// Open opens the input for valid options. The scan must be closed.
func Open[S groups.State](ctx context.Context, source blocks.Source, o Options, newState func() S) (*Scan[S], error) {
	choice, err := Strategies().Parse(o.Strategy)
	if err != nil {
		return nil, err
	}
	s := &Scan[S]{choice: choice, keys: len(o.Keys)}
	if s.plan, err = records.NewPlan(choice, o.Workers, o.BlockSize); err != nil {
		return nil, err
	}
	source.Inflate = s.plan.Inflate
	if s.filter, err = records.ParseFilter(o.Where); err != nil {
		return nil, err
	}
	fields := slices.Concat(o.Keys, o.Values, s.filter.Fields())
	if s.Table, err = records.OpenTable(ctx, source, o.Format, fields...); err != nil {
		return nil, err
	}
	memory, err := divideMemory(o.Memory, &s.plan.Plan, s.Table.Inputs)
	if err == nil {
		s.Groups, err = groups.New(groups.Options{Table: groups.Tables.Pick(choice), Workers: s.plan.Workers, Memory: memory, TempDir: o.TempDir}, newState)
	}
	if err != nil {
		s.Table.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the input and frees the groups.
func (s *Scan[S]) Close() {
	s.Table.Close()
	s.Groups.Close()
}

// Write saves the summary, and the groups split among shares. It ends the adding.
func (s *Scan[S]) Write(ctx context.Context, summary io.Writer, shares []io.Writer) error {
	if err := gob.NewEncoder(summary).Encode(&s.Summary); err != nil {
		return err
	}
	return s.Groups.WritePartial(ctx, shares...)
}

// Merge adds what [Scan.Write] saved. The summary may be nil.
func (s *Scan[S]) Merge(ctx context.Context, summary io.Reader, shares []io.Reader) error {
	if summary != nil {
		var later records.Summary
		if err := gob.NewDecoder(summary).Decode(&later); err != nil {
			return err
		}
		s.Summary.Add(later)
	}
	return s.Groups.MergePartial(ctx, shares...)
}

// Finish judges the input as a whole, and returns what the user should be told. Line, if not nil, renumbers its lines.
func (s *Scan[S]) Finish(line func(int64) int64) ([]option.Message, error) {
	s.Summary.Renumber(line)
	return s.Table.Notices(s.Summary), s.Summary.Check()
}
