package harness

import (
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/harness/record"
)

// resume carries on from an earlier record, if that was made for the same plan on the same machine.
func (r *runner) resume(earlier *record.Run) error {
	then, now := earlier.Machine, r.run.Machine
	if then.CPU != now.CPU || then.Cores != now.Cores || then.OS != now.OS {
		return fmt.Errorf("%s was measured on %d cores of %s, not on this machine's %d of %s; start a new run",
			r.Out, then.Cores, then.CPU, now.Cores, now.CPU)
	}
	if earlier.Seed != r.Seed || earlier.Scale != r.run.Scale || !slices.Equal(plannedRows(earlier), plannedRows(r.run)) {
		return fmt.Errorf("%s holds a run of other cases or contenders; repeat the command that began it, adding --resume", r.Out)
	}
	if earlier.Terms != r.run.Terms || earlier.Base != r.run.Base {
		return fmt.Errorf("%s was begun with another --input, --db, --cmd, --against or data flag; repeat that command, adding --resume", r.Out)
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
				if !slices.Contains([]record.Kind{record.Peer, record.Ceiling, record.Naive, record.Twin}, r.Kind) {
					rows = append(rows, task.Name+" "+c.Label()+" "+r.Name)
				}
			}
		}
	}
	return rows
}
