package harness

import (
	"fmt"
	"slices"
)

// Sweep lists values for parameters. Each case is timed with every combination of them.
type Sweep struct {
	Size, BlockSize, Keys, Memory []int64
	Workers, BatchSize            []int
	Skew                          []float64
	Cold                          []bool
}

// A change is one swept parameter, with a setter for each of its values.
type change struct {
	flag    string
	setters []func(*Params)
}

func changeOf[T any](flag string, values []T, set func(*Params, T)) change {
	c := change{flag: flag}
	for _, value := range values {
		c.setters = append(c.setters, func(p *Params) { set(p, value) })
	}
	return c
}

// changes puts the parameters that settle the fixture first, so that its cases follow each other.
func (s Sweep) changes() []change {
	return slices.DeleteFunc([]change{
		changeOf("size", s.Size, func(p *Params, v int64) { p.Size = v }),
		changeOf("keys", s.Keys, func(p *Params, v int64) { p.Keys = v }),
		changeOf("skew", s.Skew, func(p *Params, v float64) { p.Skew = &v }),
		changeOf("cache", s.Cold, func(p *Params, v bool) { p.Cold = v }),
		changeOf("memory", s.Memory, func(p *Params, v int64) { p.Memory = v }),
		changeOf("workers", s.Workers, func(p *Params, v int) { p.Workers = v }),
		changeOf("block-size", s.BlockSize, func(p *Params, v int64) { p.BlockSize = v }),
		changeOf("batch-size", s.BatchSize, func(p *Params, v int) { p.BatchSize = v }),
	}, func(c change) bool { return len(c.setters) == 0 })
}

// check refuses a parameter that would change nothing.
func (s Sweep) check(task Task, ownData bool) error {
	for _, c := range s.changes() {
		switch {
		case ownData && slices.Contains([]string{"size", "keys", "skew"}, c.flag):
			return fmt.Errorf("--%s shapes generated input, so it cannot go with your own data", c.flag)
		case !slices.Contains(task.Sweeps, c.flag) && !slices.Contains([]string{"size", "workers", "cache", "memory"}, c.flag):
			return fmt.Errorf("it has no --%s to vary", c.flag)
		}
	}
	return nil
}

func (s Sweep) apply(base Case) []Case {
	cases := []Case{base}
	for _, change := range s.changes() {
		var varied []Case
		for _, c := range cases {
			for _, set := range change.setters {
				set(&c.Params)
				varied = append(varied, c)
			}
		}
		cases = varied
	}
	if base.Params.Size > 0 {
		for i := range cases {
			growth := float64(cases[i].Params.Size) / float64(base.Params.Size)
			cases[i].Budget = scaled(base.Budget, max(1, growth))
			cases[i].Disk = scaled(base.Disk, growth)
		}
	}
	return cases
}
