package merge

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// A worker may hold a folder, an output and several inputs open. otherFiles leaves some for the rest of the program.
const workerFiles, otherFiles = 9, 16

// A run is what all the outputs of one call share.
type run struct {
	opts    Options
	copy    method
	fanOut  blocks.Runner
	workers int
	buffers bufferPool
	// busy has a place for each worker, or is nil if there are no more cores than that.
	busy chan struct{}
}

func newRun(opts Options) (*run, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	choice, err := Strategies().Parse(opts.Strategy)
	if err != nil {
		return nil, err
	}
	r := &run{
		opts:    opts,
		copy:    copyAxis().Pick(choice),
		fanOut:  blocks.FanOut.Pick(choice),
		workers: min(blocks.Workers(choice, opts.Workers), max((mostOpen()-otherFiles)/workerFiles, 1)),
	}
	if r.workers < runtime.NumCPU() {
		r.busy = make(chan struct{}, r.workers)
	}
	return r, nil
}

// onCore keeps a strategy that has more goroutines than workers to its share of the cores.
func (r *run) onCore() (leave func()) {
	if r.busy == nil {
		return func() {}
	}
	r.busy <- struct{}{}
	return func() { <-r.busy }
}

func (r *run) close() { r.buffers.close() }

func (r *run) toFile(ctx context.Context, inputs *list, series *outfile.Series, path string, workers int) (Result, error) {
	file, err := series.Create(path, r.opts.Force)
	if err != nil {
		return Result{}, err
	}
	defer file.Discard()
	result, err := r.merge(ctx, inputs, &output{writer: file, file: file}, workers)
	if err == nil {
		err = file.Commit()
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// A merger makes one output.
type merger struct {
	*run
	inputs *list
	out    *output
	// cores is this output's share of the run's workers.
	cores int
	form  *form
	// otherForm is the header that was last found to need rewriting.
	otherForm atomic.Pointer[knownHeader]

	rewritten atomic.Int64
	noting    sync.Mutex
	notes     []string
}

func (r *run) merge(ctx context.Context, inputs *list, out *output, workers int) (Result, error) {
	if err := inputs.start(); err != nil {
		return Result{}, err
	}
	defer inputs.close()
	out.stopped = ctx.Err
	m := &merger{run: r, inputs: inputs, out: out, cores: workers, notes: inputs.notes}
	err := m.settleForm(ctx)
	if err == nil && m.form != nil {
		err = r.copy(ctx, m)
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return Result{}, err
	}
	return Result{Files: inputs.len(), Rewritten: int(m.rewritten.Load()), Bytes: out.size, Notes: m.notes}, nil
}

// notef adds a note, unless it is there already.
func (m *merger) notef(format string, args ...any) {
	m.noting.Lock()
	defer m.noting.Unlock()
	if note := fmt.Sprintf(format, args...); !slices.Contains(m.notes, note) {
		m.notes = append(m.notes, note)
	}
}
