// Package topip holds all that the harness knows of the task topip: its commands, cases, peers and check.
package topip

import (
	"errors"

	"github.com/bulkbench/bulkbench/harness/suite/topip/naive"

	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

// Task describes topip to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "topip",
		Summary:    "the most frequent addresses in a list or log larger than memory",
		Strategies: topip.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("topip"),
		Sweeps:     []string{"block-size", "keys", "skew", "memory"},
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
		return nil, errors.New("topip's flags describe your own file: give --input FILE too")
	}
	c := cases.OwnFiles(r, ownPeers(r))
	if files, err := blocks.ListInputs(blocks.Files(r.Inputs...), blocks.ListOptions{}); err == nil { // The run tells of an error.
		c.Disk, _ = files.TextSize()
	}
	return []harness.Case{c}, nil
}
