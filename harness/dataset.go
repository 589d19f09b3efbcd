package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/internal/pagecache"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A dataset is an open workload: the case's whole input, or a slice of it.
type dataset struct {
	*Workload
	files *pagecache.Files
	// stamp is that of the files when the timing began.
	stamp pagecache.Stamp
	// tooLarge is set once the files have proved not to fit the page cache.
	tooLarge bool
	// outputBytes is the size of the largest right output, once outputSeen.
	outputBytes int64
	outputSeen  bool
	// input is where its measures are recorded.
	input *record.Input
	// Where no right answer is known, the first contender to finish sets these.
	reference, referenceSum string
	referenceText           []byte
}

// sliceFor returns the smallest size that the case sets for a contender, or 0 for the whole input.
func (r *caseRun) sliceFor(name string) (size int64) {
	for pattern, n := range r.Slices {
		if (pattern == name || matches(pattern, name)) && n < cmp.Or(size, r.Params.Size) {
			size = n
		}
	}
	return size
}

// openDataset opens the case at one size, once. On a resumed run, recorded holds what was measured before.
func (r *caseRun) openDataset(ctx context.Context, size int64, recorded *record.Input) (*dataset, error) {
	if c := r.datasets[size]; c != nil {
		return c, nil
	}
	params := r.Params
	params.Size = size
	w, err := r.Open(ctx, r.env, params)
	if err != nil {
		return nil, err
	}
	c := &dataset{Workload: w, input: recorded}
	r.datasets[size] = c
	if c.files, err = pagecache.List(w.Inputs); err != nil {
		return nil, err
	}
	fixture := cmp.Or(w.Fixture, identify(w.Inputs, r.plan.selection.Flags, c.files.Bytes))
	if recorded.Fixture != "" && recorded.Fixture != fixture {
		return nil, errors.New("the input is not the one that the run began with; start a new run")
	}
	*recorded = record.Input{Bytes: cmp.Or(w.Bytes, c.files.Bytes), Rows: cmp.Or(w.Rows, recorded.Rows), Fixture: fixture}
	return c, nil
}

// identify stands in for a fixture's name on the user's own data, without giving away its path.
func identify(paths, flags []string, bytes int64) string {
	facts := fmt.Appendln(nil, flags, bytes)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			facts = fmt.Appendln(facts, filepath.Base(path), info.ModTime().UnixNano())
		}
	}
	return "own-" + digest(facts)
}

func (r *caseRun) closeDatasets() (err error) {
	for _, c := range r.datasets {
		if c.Close != nil {
			err = errors.Join(err, c.Close())
		}
	}
	return err
}

// warm calls read until the input is in the page cache, and returns the share that is there. Once may not
// do: the kernel prefers older files until it sees this one again, and some hosts trim the cache now and then.
func (c *dataset) warm(ctx context.Context, read func(context.Context) (float64, error)) (cached float64, err error) {
	const mostReadings = 4
	for reading := 1; ; reading++ {
		cached, err = read(ctx)
		if err != nil || cached > pagecache.Hot || !pagecache.CanEvict || c.files.Bytes == 0 {
			return cached, err
		}
		c.tooLarge = c.tooLarge || reading == mostReadings || c.files.Bytes > machine.AvailableMemory()
		if c.tooLarge {
			return cached, nil
		}
	}
}

func (c *dataset) inputPath() string {
	switch {
	case c.Pipe:
		return "/dev/stdin"
	case len(c.Inputs) == 0:
		return ""
	default:
		return c.Inputs[0]
	}
}

// outputLimit is far more than a right output holds. Until one has been seen, the input's size is the only guide.
func (c *dataset) outputLimit() int64 {
	if !c.outputSeen {
		return 1<<30 + scaled(c.files.Bytes, 100)
	}
	return 16<<20 + scaled(c.outputBytes, 4)
}
