// Package suite describes each task to the harness, a file per task: its
// fixtures, contenders, peers and check.
package suite

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
)

// Tasks lists every task, in the order that `bench all` runs them.
func Tasks() []harness.Task {
	return []harness.Task{groupmaxTask(), ticksTask(), topipTask(), mergeTask(), loadTask(), exportTask()}
}

// Find returns the task with that name.
func Find(name string) (harness.Task, error) {
	var names []string
	for _, task := range Tasks() {
		if task.Name == name {
			return task, nil
		}
		names = append(names, task.Name)
	}
	return harness.Task{}, fmt.Errorf("there is no task %q; the tasks are %s", name, strings.Join(names, ", "))
}

// threads is how many cores a peer is to use: as many as the strategies get.
func threads(p harness.Params) int { return cmp.Or(p.Workers, runtime.GOMAXPROCS(0)) }
