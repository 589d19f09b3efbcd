package harness

import (
	"fmt"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// blankRecord lists every planned row as pending, so that a partial run shows what it lacks.
// Peers and the twin join when their case is under way.
func (p *Plan) blankRecord(seed uint64) *record.Run {
	s := p.selection
	run := &record.Run{
		Format: record.Format, Date: time.Now().UTC().Truncate(time.Second),
		Scale: string(s.Scale), Shapes: s.Shapes, Matrix: s.Matrix, Seed: seed, Terms: s.terms(),
	}
	for _, t := range p.tasks {
		task := &record.Task{
			Name: t.Name, Summary: t.Summary, Best: t.Strategies.Best, Ladder: t.Strategies.Ladder,
			Sweeps: t.Sweeps, SizeInRows: t.SizeInRows,
		}
		for _, a := range t.Strategies.Axes {
			task.Axes = append(task.Axes, record.Axis{Name: a.Key(), Values: a.Names()})
		}
		for _, c := range t.cases {
			task.Cases = append(task.Cases, p.blankCase(t.Task, c))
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

func (p *Plan) blankCase(task Task, c Case) *record.Case {
	blank := &record.Case{Name: c.Name, Params: c.Params, Side: c.Side}
	add := func(name string, kind record.Kind) {
		blank.Results = append(blank.Results, &record.Result{Name: name, Kind: kind, Outcome: record.Pending})
	}
	for _, name := range c.Strategies {
		add(name, record.Strategy)
	}
	for _, command := range p.selection.Commands {
		add(command.Name, record.Command)
	}
	if task.Ceiling != nil {
		add(CeilingName, record.Ceiling)
	}
	return blank
}

// adopt carries on from an earlier record, if that was made for the same plan on the same machine.
func (r *runner) adopt(earlier *record.Run) error {
	then, now := earlier.Machine, r.run.Machine
	if then.CPU != now.CPU || then.Cores != now.Cores || then.OS != now.OS {
		return fmt.Errorf("%s was measured on %d cores of %s, not on this machine's %d of %s; start a new run",
			r.Out, then.Cores, then.CPU, now.Cores, now.CPU)
	}
	if earlier.Seed != r.Seed || earlier.Scale != r.run.Scale || !slices.Equal(plannedRows(earlier), plannedRows(r.run)) {
		return fmt.Errorf("%s holds a run of other cases or contenders; repeat the command that began it, adding --resume", r.Out)
	}
	if earlier.Terms != r.run.Terms {
		return fmt.Errorf("%s was begun with another --input, --db, --cmd or data flag; repeat that command, adding --resume", r.Out)
	}
	r.run = earlier
	if !earlier.Complete && (then.Commit != now.Commit || then.Go != now.Go) {
		r.warn(record.Warning{
			Cause:  fmt.Sprintf("the run was begun by build %s (%s) and resumed by %s (%s)", then.Commit, then.Go, now.Commit, now.Go),
			Remedy: "start a new run to measure one build throughout",
		})
	}
	return nil
}

func plannedRows(run *record.Run) (rows []string) {
	for _, task := range run.Tasks {
		for _, c := range task.Cases {
			for _, r := range c.Results {
				if r.Kind != record.Peer && r.Kind != record.Twin {
					rows = append(rows, task.Name+" "+c.Label()+" "+r.Name)
				}
			}
		}
	}
	return rows
}
