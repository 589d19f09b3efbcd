// Package suite describes each task to the harness, a file per task: its
// fixtures, contenders, peers and check.
package suite

import (
	"cmp"
	"runtime"

	"github.com/bulkbench/bulkbench/harness"
)

// Tasks lists every task, in the order that `bench all` runs them.
func Tasks() []harness.Task {
	return []harness.Task{groupmaxTask(), ticksTask(), topipTask(), mergeTask(), loadTask(), exportTask()}
}

// threads is how many cores a peer is to use: as many as the strategies get.
func threads(p harness.Params) int { return cmp.Or(p.Workers, runtime.GOMAXPROCS(0)) }
