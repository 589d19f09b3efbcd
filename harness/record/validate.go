package record

import (
	"errors"
	"fmt"
	"slices"
)

// validate refuses what no run could have recorded, so that readers need not guard against it.
func (r *Run) validate() error {
	for _, task := range r.Tasks {
		if task == nil || task.Name == "" || slices.Contains(task.Cases, nil) {
			return errors.New("a task or case is missing")
		}
		for _, c := range task.Cases {
			if err := c.validate(); err != nil {
				return fmt.Errorf("%s %s: %w", task.Name, c.Label(), err)
			}
		}
	}
	return nil
}

func (c *Case) validate() error {
	p := c.Params
	switch {
	case slices.Contains(c.Results, nil):
		return errors.New("a result is missing")
	case min(c.Input.Bytes, c.Input.Rows, p.Size, p.BlockSize, p.Keys, p.Memory, int64(p.Workers), int64(p.BatchSize)) < 0:
		return errors.New("a size or count is negative")
	case c.Projection != nil && c.Projection.Factor <= 0:
		return errors.New("its projection has no factor")
	}
	for _, r := range c.Results {
		if err := r.validate(c); err != nil {
			return fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	return nil
}

func (r *Result) validate(c *Case) error {
	switch {
	case !slices.Contains([]Kind{Strategy, Naive, Twin, Base, Engine, Peer, Command, Ceiling}, r.Kind):
		return fmt.Errorf("its kind %q is unknown", r.Kind)
	case !slices.Contains([]Outcome{Pending, OK, Wrong, Crashed, TimedOut, OverMemory, Unavailable, Same}, r.Outcome):
		return fmt.Errorf("its outcome %q is unknown", r.Outcome)
	case r.Outcome == OK && len(r.Samples) == 0:
		return errors.New("it finished, and has no samples")
	case r.Kind == Twin && c.Result(r.TwinOf) == nil, r.Kind == Base && c.Result(r.BaseOf) == nil, r.Outcome == Same && c.Result(r.SameAs) == nil:
		return errors.New("it refers to a result that is missing")
	case r.Slice != nil && min(r.Slice.Bytes, r.Slice.Rows) < 0:
		return errors.New("its input has a negative size")
	}
	for _, s := range r.Samples {
		if s.Wall <= 0 {
			return errors.New("a sample took no time")
		}
		if min(s.CPU, s.GCPause) < 0 || s.Phases != nil && min(s.Phases.Work, s.Phases.Busy, s.Phases.Combine) < 0 ||
			min(s.PeakRSS, s.PeakAnon, s.PeakMapped, s.AllocBytes, s.Allocs,
				s.GCs, s.MinorFaults, s.MajorFaults, s.DiskRead, s.DiskWritten, s.TempDisk) < 0 {
			return errors.New("a sample has a negative time, size or count")
		}
	}
	return nil
}
