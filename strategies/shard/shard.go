// Package shard spreads a scan task over processes, which may run on different machines.
//
// Each process calls [Job.Run] for one shard. It works out its own part of the inputs from their
// names and sizes, and leaves a partial result in a [Store]. [Job.Combine] then gives what one
// process would have. A shard may be killed, repeated, or run twice at once.
package shard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/option"
)

const (
	// MaxShards is the most shards that a job may have.
	MaxShards = 100_000
	// Shares is how many ways a partial result splits its groups, and so the most shards that combining may have.
	Shares = 64
)

// A Shard is one of a job's parts. Index counts from 1.
type Shard struct{ Index, Count int }

// Parse reads a shard that is written as in "3/16".
func Parse(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	var s Shard
	var indexErr, countErr error
	s.Index, indexErr = strconv.Atoi(index)
	s.Count, countErr = strconv.Atoi(count)
	if indexErr != nil || countErr != nil {
		return s, option.Invalidf("%q is not a shard such as 3/16", text)
	}
	return s, s.Validate()
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Validate refuses a shard that no job has.
func (s Shard) Validate() error {
	switch {
	case s.Count < 1 || s.Count > MaxShards:
		return option.Invalidf("a job has from 1 to %d shards, not %d", MaxShards, s.Count)
	case s.Index < 1 || s.Index > s.Count:
		return option.Invalidf("there is no shard %v: shards count from 1 to %d", s, s.Count)
	}
	return nil
}

// A Partial is what a task knows after reading some of its input. R is the task's result.
type Partial[R any] interface {
	// Write saves it: what is small to summary, and the groups to shares, split by a hash that is the same in every process.
	// Complete says that no other partial holds these groups, so those that cannot reach the result may be left out.
	Write(ctx context.Context, summary io.Writer, shares []io.Writer, complete bool) error
	// Merge adds what Write saved of a later part of the input. It may get only some of the shares, and no summary.
	Merge(ctx context.Context, summary io.Reader, shares []io.Reader) error
	// Result finishes the task. Line turns the line numbers that the scans gave into true ones.
	Result(ctx context.Context, line func(int64) int64) (R, error)
	Close()
}

// A Job is a task with its inputs and options, and a place for its partial results.
type Job[R any] struct {
	// Scan reads a part of the input. It hands its source through [Part.Of], or else calls [Part.Choose].
	Scan  func(ctx context.Context, part *Part) (Partial[R], error)
	Store Store
	Label Label
}

// A Label is kept in each partial result, and says which job it belongs to.
type Label struct {
	// Task and Options name all that can change the result, but for the inputs. Partial results combine only if they agree on them.
	Task    string
	Options []string
	// Command and Folder let a front end repeat the job: its arguments, and where they were given.
	Command []string
	Folder  string
}

// ErrDeferred says that a shard met a fault in the input, and has recorded that. Only [Job.Combine]
// can tell whether the fault is real and the first, and on which line it is. So there is no use in a retry.
var ErrDeferred = errors.New("the shard could not read its part to the end; combining will read it again, and report any fault")

// errFinished ends a scan as soon as its inputs are known to have a partial result.
var errFinished = errors.New("the shard has finished before")

// Run reads one shard's part of the input and stores its partial result, unless that is there already.
func (j Job[R]) Run(ctx context.Context, shard Shard) error {
	if err := shard.Validate(); err != nil {
		return err
	}
	h := header{Label: j.Label, Shard: shard, Through: shard.Index, Started: time.Now()}
	part := &Part{ctx: ctx, line: lineBase(shard.Index), choose: func(all inputs) (from, to cut, err error) {
		if j.finished(ctx, shard, all) {
			return from, to, errFinished
		}
		return all.between(ctx, shard.Index-1, shard.Index, shard.Count)
	}}
	partial, err := j.Scan(ctx, part)
	if err == nil {
		defer partial.Close()
		return save(ctx, j.Store, h.of(part), partial, false)
	}
	_, ofTheSystem := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, errFinished):
		return nil
	case ofTheSystem || !part.chosen || ctx.Err() != nil:
		return err
	}
	// A fault that every shard meets, such as a missing column, can be told at once.
	if _, err := j.Check(ctx, shard.Count); err != nil {
		return err
	}
	h.Failed = true
	if err := save[R](ctx, j.Store, h.of(part), nil, false); err != nil {
		return err
	}
	return ErrDeferred
}

// finished reports whether the store holds a whole partial result for this shard of these inputs.
func (j Job[R]) finished(ctx context.Context, shard Shard, all inputs) bool {
	file, err := openPartial(ctx, j.Store, shard)
	if err != nil {
		return false
	}
	defer file.Close()
	return !file.Failed && file.Lines == nil && file.check(j.Label, all) == nil && file.verify() == nil
}

// Check opens the inputs and reads none of their rows, which shows up wrong options before any
// shard starts. It returns a function that lists the shards, out of count, that have yet to run.
func (j Job[R]) Check(ctx context.Context, count int) (missing func(context.Context) ([]int, error), err error) {
	partial, all, err := j.empty(ctx)
	if err != nil {
		return nil, err
	}
	partial.Close()
	done := map[int]bool{}
	return func(ctx context.Context) (missing []int, err error) {
		stored, err := storedShards(ctx, j.Store)
		for _, shard := range stored {
			if shard.Count == count && !done[shard.Index] {
				h, err := readHeader(ctx, j.Store, shard)
				done[shard.Index] = err == nil && h.Lines == nil && h.check(j.Label, all) == nil
			}
		}
		for index := 1; index <= count; index++ {
			if !done[index] {
				missing = append(missing, index)
			}
		}
		return missing, err
	}, nil
}

// empty returns the partial result of no rows, and the inputs as they are now.
func (j Job[R]) empty(ctx context.Context) (Partial[R], inputs, error) {
	part := &Part{ctx: ctx, choose: func(inputs) (from, to cut, err error) { return from, to, nil }}
	partial, err := j.Scan(ctx, part)
	return partial, part.inputs, err
}

// A shard that starts inside a file cannot know its first line, so it counts from a base that no
// file reaches. Such a number tells which shard it comes from, and how far into that it is.
const lineBits = 40

func lineBase(index int) int64 { return int64(index) << lineBits }

// firstLines holds the true number of each shard's first line, by the shard's index.
type firstLines []int64

func (f firstLines) trueLine(line int64) int64 {
	index := line >> lineBits
	if index <= 0 || index >= int64(len(f)) {
		return line
	}
	return f[index] + line - lineBase(int(index))
}
