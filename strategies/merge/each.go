package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/tree"
	"github.com/bulkbench/bulkbench/strategies/option"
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
	// Strategy is the full name of what ran.
	Strategy string `json:"-"`
}

// Devices counts them all.
func (s Summary) Devices() int { return s.Merged + s.Skipped + s.Failed }

func (s *Summary) add(more Summary) {
	s.Merged, s.Skipped, s.Failed = s.Merged+more.Merged, s.Skipped+more.Skipped, s.Failed+more.Failed
	s.Files, s.Rewritten, s.Bytes = s.Files+more.Files, s.Rewritten+more.Rewritten, s.Bytes+more.Bytes
}

// Each merges the .csv files of every folder under root into a file of its own:
// root/dev7/0102/ gives outDir/dev7/0102.csv.
//
// One device's failure does not stop the others; the error then counts the failures
// and wraps the first. Report, if not nil, is called as each device ends, never concurrently.
func Each(ctx context.Context, root, outDir string, opts Options, report func(Device)) (Summary, error) {
	m, t, err := openTree(root, outDir, opts)
	if err != nil {
		return Summary{}, err
	}
	defer m.close()
	tally, err := m.each(ctx, t.Devices(ctx), report)
	if err == nil && tally.Devices() == 0 {
		err = noDevices(ctx, root)
	}
	return tally.Summary, cmp.Or(err, tally.err())
}

func openTree(root, outDir string, opts Options) (*merger, *tree.Tree, error) {
	m, err := newMerger(opts)
	if err != nil {
		return nil, nil, err
	}
	t, err := tree.New(root, outDir, blocks.ListOptions{Extensions: csvFiles})
	return m, t, err
}

func noDevices(ctx context.Context, root string) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("%w: no folder under %s holds a .csv file", ErrNoInput, root))
}

func (m *merger) each(ctx context.Context, devices iter.Seq[tree.Device], report func(Device)) (*tally, error) {
	next, stop := iter.Pull(devices)
	defer stop()

	// With fewer devices than workers, each device gets several.
	var queue []tree.Device
	for len(queue) < m.workers {
		device, ok := next()
		if !ok {
			break
		}
		queue = append(queue, device)
	}
	series := make([]outfile.Series, max(len(queue), 1))
	share := (m.workers + len(series) - 1) / len(series)

	tally := &tally{Summary: Summary{Strategy: m.strategy}, report: report}
	err := m.fanOut.Run(ctx, len(series), func() (blocks.Job, error) {
		var device tree.Device
		var ok bool
		if len(queue) > 0 {
			device, queue = queue[0], queue[1:]
		} else if device, ok = next(); !ok {
			return nil, ctx.Err()
		}
		return func(worker int) error {
			outcome := m.mergeDevice(ctx, device, &series[worker], share)
			if outcome.Err != nil && ctx.Err() != nil {
				return ctx.Err()
			}
			tally.add(outcome)
			return nil
		}, nil
	})
	return tally, err
}

// CountDevices returns how many outcomes [Each] will report, for a progress bar.
func CountDevices(ctx context.Context, root, outDir string) (int, error) {
	_, t, err := openTree(root, outDir, Options{})
	if err != nil {
		return 0, err
	}
	count := 0
	for range t.Devices(ctx) {
		count++
	}
	return count, ctx.Err()
}

func (m *merger) mergeDevice(ctx context.Context, found tree.Device, series *outfile.Series, share int) Device {
	d := Device{Folder: found.Folder, Output: found.Output, Err: found.Err}
	if d.Err != nil {
		return d
	}
	d.Result, d.Err = m.toFile(ctx, found.Inputs, series, d.Output, share)
	if errors.Is(d.Err, outfile.ErrExists) && m.repeatable && !m.opts.Resume {
		d.Result, d.Err = m.confirm(ctx, found, share, d.Err)
	}
	switch exists := errors.Is(d.Err, outfile.ErrExists); {
	case exists && m.opts.Resume:
		d.Skipped, d.Err = true, nil
	case exists:
		d.Err = option.Errorf("%w, or %v to keep it", d.Err, option.Name("Resume"))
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
		t.Summary.add(Summary{Merged: 1, Files: d.Files, Rewritten: d.Rewritten, Bytes: d.Bytes})
	}
	if t.report != nil {
		t.report(d)
	}
}

func (t *tally) err() error {
	if t.Failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d devices failed, the first with: %w", t.Failed, t.Devices(), t.first)
}
