package merge

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// Device is the outcome for one folder of a tree.
type Device struct {
	Folder, Output string
	Result
	// Skipped says that the output was there already, and [Options.Resume] was set.
	Skipped bool
	Err     error
}

// Summary counts the devices of a tree, and adds up the results of those that were merged.
type Summary struct {
	Merged  int `json:"merged"`
	Skipped int `json:"skipped"`
	Failed  int `json:"failed"`

	Files     int   `json:"files"`
	Rewritten int   `json:"rewritten"`
	Bytes     int64 `json:"bytes"`
}

// Each merges the .csv files of every folder under root into a file of its own:
// root/dev7/0102/ gives outDir/dev7/0102.csv.
//
// One device's failure does not stop the others; the error then counts the failures
// and wraps the first. Report, if not nil, is called as each device ends, never concurrently.
func Each(ctx context.Context, root, outDir string, opts Options, report func(Device)) (Summary, error) {
	r, err := newRun(opts)
	if err != nil {
		return Summary{}, err
	}
	defer r.close()
	t, err := newTree(root, outDir)
	if err != nil {
		return Summary{}, err
	}
	next, stop := iter.Pull(t.devices(ctx))
	defer stop()

	// With fewer devices than workers, each device gets several.
	var queue []pending
	for len(queue) < r.workers {
		device, ok := next()
		if !ok {
			break
		}
		queue = append(queue, device)
	}
	if len(queue) == 0 && ctx.Err() == nil {
		return Summary{}, fmt.Errorf("%w in any folder under %s", ErrNoInput, root)
	}
	series := make([]outfile.Series, max(len(queue), 1))
	cores := (r.workers + len(series) - 1) / len(series)

	tally := tally{report: report}
	err = r.fanOut.Run(ctx, len(series), func() (blocks.Job, error) {
		var device pending
		var ok bool
		if len(queue) > 0 {
			device, queue = queue[0], queue[1:]
		} else if device, ok = next(); !ok {
			return nil, ctx.Err()
		}
		return func(worker int) error {
			outcome := r.mergeDevice(ctx, device, &series[worker], cores)
			if outcome.Err != nil && ctx.Err() != nil {
				return ctx.Err()
			}
			tally.add(outcome)
			return nil
		}, nil
	})
	if err == nil {
		err = tally.err()
	}
	return tally.Summary, err
}

// CountDevices returns how many outcomes [Each] will report, for a progress bar.
func CountDevices(ctx context.Context, root, outDir string) (int, error) {
	t, err := newTree(root, outDir)
	if err != nil {
		return 0, err
	}
	count := 0
	for range t.devices(ctx) {
		count++
	}
	return count, ctx.Err()
}

func (r *run) mergeDevice(ctx context.Context, p pending, series *outfile.Series, cores int) Device {
	d := p.Device
	if d.Err != nil {
		return d
	}
	p.inputs.names.sort()
	d.Result, d.Err = r.toFile(ctx, p.inputs, series, d.Output, cores)
	if errors.Is(d.Err, outfile.ErrExists) {
		if d.Skipped, d.Err = r.opts.Resume, fmt.Errorf("%w, or --resume to keep it", d.Err); d.Skipped {
			d.Err = nil
		}
	}
	return d
}

type tally struct {
	mu sync.Mutex
	Summary
	first  error
	report func(Device)
}

func (t *tally) add(d Device) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case d.Err != nil:
		if t.Failed++; t.first == nil {
			t.first = d.Err
		}
	case d.Skipped:
		t.Skipped++
	default:
		t.Merged++
		t.Files, t.Rewritten, t.Bytes = t.Files+d.Files, t.Rewritten+d.Rewritten, t.Bytes+d.Bytes
	}
	if t.report != nil {
		t.report(d)
	}
}

func (t *tally) err() error {
	if t.Failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d devices failed, the first with: %w", t.Failed, t.Failed+t.Skipped+t.Merged, t.first)
}
