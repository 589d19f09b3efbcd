package harness

import (
	"fmt"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// blankRecord lists every planned row as pending, so that a partial run shows what it lacks.
// Peers, ceilings and the twin join when their case is under way.
func (p *Plan) blankRecord(config Config) *record.Run {
	s := p.selection
	run := &record.Run{
		Format: record.Format, Date: time.Now().UTC().Truncate(time.Second),
		Scale: string(s.Scale), Shapes: s.Shapes, Matrix: s.Matrix, Seed: config.Seed,
		Terms: s.terms(), Own: s.OwnData(), Base: config.BaseVersion,
	}
	for _, t := range p.tasks {
		task := &record.Task{
			Name: t.Name, Summary: t.Summary, Best: t.Strategies.Best, Ladder: t.Strategies.Ladder,
			Sweeps: t.Sweeps, SizeInRows: t.SizeInRows,
		}
		for _, a := range t.Strategies.Every() {
			task.Axes = append(task.Axes, record.Axis{Name: a.Key(), Values: a.Names()})
		}
		for _, c := range t.cases {
			task.Cases = append(task.Cases, p.blankCase(c))
		}
		run.Tasks = append(run.Tasks, task)
	}
	return run
}

// terms is too short a checksum to give away a password that went into it.
func (s Selection) terms() string {
	if !s.OwnData() && s.DB == "" && len(s.Commands) == 0 {
		return ""
	}
	return digest(fmt.Appendf(nil, "%q %q %q %q", s.Inputs, s.Flags, s.DB, s.Commands))[:4]
}

func (p *Plan) blankCase(c Case) *record.Case {
	blank := &record.Case{Name: c.Name, Params: c.Params, Side: c.Side, Questions: c.Questions}
	add := func(name string, kind record.Kind) {
		blank.Results = append(blank.Results, &record.Result{Name: name, Kind: kind, Outcome: record.Pending})
	}
	for _, name := range c.Strategies {
		add(name, record.Strategy)
		if p.selection.Against != "" {
			blank.Results = append(blank.Results, &record.Result{Name: "base:" + name, Kind: record.Base, BaseOf: name, Outcome: record.Pending})
		}
	}
	for _, engine := range p.selection.Engines {
		for _, n := range p.selection.Shards {
			name := fmt.Sprintf("%s/shards=%d", engine, n)
			blank.Results = append(blank.Results, &record.Result{Name: name, Kind: record.Engine, On: engine, Shards: n, Outcome: record.Pending})
		}
	}
	for _, command := range p.selection.Commands {
		add(command.Name, record.Command)
	}
	return blank
}
