// Package analysis draws conclusions from the records of runs: ranks, sweeps, answers,
// advice, checked claims and regressions. It formats nothing; package report shows them.
package analysis

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Results is what one or more runs on one machine found.
type Results struct {
	Runs  []*Run
	Tasks []*Task
}

// Run is a record, and the folder that it was read from.
type Run struct {
	*record.Run
	Dir string
}

// Task is a job with all that was timed of it.
type Task struct {
	*record.Task
	// Tables holds the usual cases, the headline first. Advice, sweeps and claims rest on these.
	Tables []*Table
	// Corners holds the cases of runs with --shapes.
	Corners []*Table
	// OnEngines holds the cases that were raced on a cluster's engines.
	OnEngines []*Table
}

// Combine reads runs as one. Where two timed the same case, the last to finish it counts.
// A corner replaces only a corner, and a race on engines only another such.
func Combine(runs ...*Run) *Results {
	shapes := func(r *Run) bool { return r.Shapes }
	r := &Results{Runs: slices.Concat(slices.DeleteFunc(slices.Clone(runs), shapes), items.Filter(runs, shapes))}
	for _, run := range r.Runs {
		for _, recorded := range run.Tasks {
			t := r.Task(recorded.Name)
			if t == nil {
				t = &Task{Task: recorded}
				r.Tasks = append(r.Tasks, t)
			}
			for _, c := range recorded.Cases {
				switch table := newTable(run, recorded, c); {
				case slices.ContainsFunc(table.Rows, (*Row).onEngine):
					t.OnEngines = replaceOrAdd(t.OnEngines, table)
				case run.Shapes:
					t.Corners = replaceOrAdd(t.Corners, table)
				default:
					t.Task, t.Tables = recorded, replaceOrAdd(t.Tables, table)
				}
			}
		}
	}
	return r
}

func replaceOrAdd(tables []*Table, added *Table) []*Table {
	i := slices.IndexFunc(tables, func(old *Table) bool { return old.Label() == added.Label() })
	if i < 0 {
		return append(tables, added)
	}
	if added.Done || !tables[i].Done {
		tables[i] = added
	}
	return tables
}

// Task returns the task of that name, or nil.
func (r *Results) Task(name string) *Task {
	return items.Find(r.Tasks, func(t *Task) bool { return t.Name == name })
}

// Tables returns every task's tables, of any kind.
func (r *Results) Tables() []*Table {
	return slices.Concat(items.Map(r.Tasks, (*Task).all)...)
}

// SeveralCommits reports whether the tables come from more than one version of the code.
func (r *Results) SeveralCommits() bool {
	return len(items.Group(r.Tables(), (*Table).Commit)) > 1
}

func (t *Task) all() []*Table { return slices.Concat(t.Tables, t.Corners, t.OnEngines) }

// HasStrategies is false for a race of commands.
func (t *Task) HasStrategies() bool { return t.Best != "" }
