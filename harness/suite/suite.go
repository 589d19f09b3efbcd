// Package suite lists the built-in tasks. Each has a package below this one,
// with its commands, generator, cases, peers and check.
package suite

import (
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/export"
	"github.com/bulkbench/bulkbench/harness/suite/groupby"
	"github.com/bulkbench/bulkbench/harness/suite/groupmax"
	"github.com/bulkbench/bulkbench/harness/suite/load"
	"github.com/bulkbench/bulkbench/harness/suite/merge"
	"github.com/bulkbench/bulkbench/harness/suite/ticks"
	"github.com/bulkbench/bulkbench/harness/suite/topip"
)

// Tasks lists every task, in the order that `bench all` runs them.
func Tasks() []harness.Task {
	return []harness.Task{groupby.Task(), groupmax.Task(), ticks.Task(), topip.Task(), merge.Task(), load.Task(), export.Task()}
}
