// Package groupmax holds all that the harness knows of the task groupmax: its commands, cases, peers and check.
package groupmax

import (
	"errors"

	"github.com/bulkbench/bulkbench/harness/suite/groupmax/naive"

	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
)

// Task describes groupmax to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "groupmax",
		Summary:    "each group's largest row in a huge CSV",
		Strategies: groupmax.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("groupmax"),
		Lectures:   lessons.Lectures(),
		Sweeps:     []string{"block-size", "keys", "skew"},
		Cases:      usualCases,
		Shapes:     shapes,
		Own:        ownCases,
		Exercise:   exercise(),
		Naive:      naive.Run,
		Ceiling:    cases.ReadCeiling,
	}
}

func ownCases(r harness.Request) ([]harness.Case, error) {
	if len(r.Inputs) == 0 {
		return nil, errors.New("name your file and its columns: --input FILE --key COL --value COL")
	}
	return []harness.Case{cases.OwnFiles(r, ownPeers(r))}, nil
}
