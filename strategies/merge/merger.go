package merge

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/rawfile"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// A worker may hold an output and several inputs and folders open. otherFiles leaves some for the rest of the program.
const workerFiles, otherFiles = 9, 16

// A merger is what all the outputs of one call share.
type merger struct {
	opts     Options
	strategy string
	copy     method
	fanOut   blocks.Runner
	inflate  *blocks.Inflater
	workers  int
	buffers  bufferPool
	// repeatable accepts an output that exists, if it is what would be written.
	repeatable bool

	raiseProcs   sync.Once
	restoreProcs func()
}

func newMerger(opts Options) (*merger, error) {
	space := Strategies()
	choice, err := space.Parse(opts.Strategy)
	if err = cmp.Or(opts.Validate(), err); err != nil {
		return nil, err
	}
	return &merger{
		opts:     opts,
		strategy: space.Name(choice),
		copy:     copyAxis().Pick(choice),
		fanOut:   blocks.FanOut.Pick(choice),
		inflate:  blocks.Inflate.Pick(choice),
		workers:  min(blocks.Workers(choice, cmp.Or(opts.Workers, cores())), max((rawfile.MostOpen()-otherFiles)/workerFiles, 1)),
	}, nil
}

func (m *merger) close() {
	if m.buffers.close(); m.restoreProcs != nil {
		m.restoreProcs()
	}
}

func (m *merger) toFile(ctx context.Context, inputs *blocks.List, series *outfile.Series, path string, workers int) (Result, error) {
	file, err := series.Create(path, m.opts.Force)
	if err != nil {
		return Result{}, err
	}
	defer file.Discard()
	result, err := m.merge(ctx, inputs, &output{writer: file, file: file}, workers)
	if err == nil {
		err = file.Commit()
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// A job makes one output.
type job struct {
	*merger
	inputs *blocks.List
	form   *form.Form
	out    *output
	// share is how many of the merger's workers this output has.
	share   int
	notices []option.Message
}

func (m *merger) merge(ctx context.Context, inputs *blocks.List, out *output, share int) (Result, error) {
	f, err := form.Settle(ctx, inputs, form.Options{Format: m.opts.Format, Union: m.opts.Union, Check: m.opts.Check, Inflate: m.inflate})
	if err != nil {
		return Result{}, err
	}
	defer f.Close()
	out.stopped = ctx.Err
	j := &job{merger: m, inputs: inputs, form: f, out: out, share: share}
	if !f.Empty() {
		err = m.copy(ctx, j)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	notices := slices.Concat(inputs.Notices, f.Notices(), j.notices)
	return Result{Files: inputs.Len(), Rewritten: f.Rewritten(), Bytes: out.size, Notices: notices, Strategy: m.strategy}, nil
}

func (j *job) notef(format string, args ...any) {
	j.notices = append(j.notices, option.Messagef(format, args...))
}
