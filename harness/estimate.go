package harness

import (
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

const (
	// generatorRate is a cautious figure, in bytes a second, for making a fixture and its answer.
	generatorRate = 200e6
	// caseOverhead stands for what no budget covers, such as finding peers and starting servers.
	caseOverhead = 300 * time.Millisecond
)

func (c Case) label() string { return (&record.Case{Name: c.Name, Params: c.Params}).Label() }

func (t plannedTask) fixtureBytes(c Case) int64 {
	if t.SizeInRows {
		return 0
	}
	return c.Params.Size
}

// timeToRun is about how long a case's runs take. A count of samples sets the budget aside.
func (c Case) timeToRun(count int) time.Duration {
	if count == 0 {
		return c.Budget
	}
	const warmUpAndProfile = 2
	return scaled(c.round, float64(count)+warmUpAndProfile)
}

// expected is about how long a case takes, if its fixture has to be made.
func (t plannedTask) expected(c Case, count int) time.Duration {
	return c.timeToRun(count) + caseOverhead + scaled(time.Second, float64(t.fixtureBytes(c))/generatorRate)
}

// Disk is about the most space that the run needs at one time, if no fixture is cached yet.
func (p *Plan) Disk() int64 {
	var kept, peak int64
	for _, t := range p.tasks {
		var previous int64
		seen := map[string]bool{}
		for _, c := range t.cases {
			fixture := Case{Name: c.Name, Params: Params{Size: c.Params.Size, Keys: c.Params.Keys, Skew: c.Params.Skew}}.label()
			size := t.fixtureBytes(c)
			if !seen[fixture] {
				kept += size
			}
			need := kept + c.Disk
			if p.selection.Scale == Full {
				// A large fixture goes as soon as the next one has been made.
				need = size + max(previous, c.Disk)
			}
			seen[fixture], previous, peak = true, size, max(peak, need)
		}
	}
	return peak
}
