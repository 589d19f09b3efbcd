// Package groupby holds all that the harness knows of the task groupby: its commands, cases, peers and check.
package groupby

import (
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/groupby/naive"
	"github.com/bulkbench/bulkbench/strategies/groupby"
)

// Task describes groupby to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "groupby",
		Summary:    "counts and sums by key, in CSV files and logs",
		Strategies: groupby.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("groupby"),
		Sweeps:     []string{"block-size", "keys", "skew", "memory"},
		Cases:      usualCases,
		Shapes:     shapes,
		Own:        ownCases,
		Exercise:   exercise(),
		Naive:      naive.Run,
		Ceiling:    cases.ReadCeiling,
	}
}
