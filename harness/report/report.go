// Package report turns the records of runs into statistics, tables, charts and advice.
//
// [Load] builds one model: tasks, each with its tables of ranked rows, its sweeps and its corners.
// The files named show_* compose that model into blocks of package doc, which renders
// them for the terminal, as Markdown and as HTML. Nothing but the records and the
// embedded lessons goes in, so a run's report regenerates byte for byte.
package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// Report is what one or more runs on one machine found.
type Report struct {
	runs  []*run
	tasks []*task
}

// run is a record, and the folder that it was read from.
type run struct {
	*record.Run
	dir string
}

// task is a job with all that was timed of it.
type task struct {
	*record.Task
	// tables holds the usual cases, the headline first. Advice, sweeps and claims rest on these.
	tables []*table
	// corners holds the cases of runs with --shapes.
	corners []*table
	sweeps  []*sweep
	lessons *lesson.Page // nil if it has none
}

// Load reads the runs in one or more folders, which must come from one machine.
// Where two runs timed the same case, the last to finish it counts; a corner replaces only a corner.
// A folder may also be named by its run.json.
func Load(dirs ...string) (*Report, error) {
	var usual, shapes []*run
	for _, path := range dirs {
		dir := Folder(path)
		if isFile(dir) {
			return nil, fmt.Errorf("%s is a file; name a run's folder, or the %s in it", dir, record.FileName)
		}
		recorded, err := record.Read(dir)
		switch {
		case err != nil:
			return nil, err
		case recorded.Shapes:
			shapes = append(shapes, &run{recorded, dir})
		default:
			usual = append(usual, &run{recorded, dir})
		}
	}
	r := new(Report)
	for _, run := range slices.Concat(usual, shapes) {
		if err := r.add(run); err != nil {
			return nil, err
		}
	}
	for _, t := range r.tasks {
		t.sweeps = findSweeps(t.tables)
	}
	return r, nil
}

// Folder returns the folder of the run that path names: path itself, unless it is a run.json.
func Folder(path string) string {
	if filepath.Base(path) == record.FileName && isFile(path) {
		return filepath.Dir(path)
	}
	return path
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (r *Report) add(added *run) error {
	if len(r.runs) > 0 && hardware(added.Machine) != hardware(r.machine()) {
		return fmt.Errorf("%s ran on %s and %s on %s; only runs of one machine can be combined",
			r.runs[0].dir, hardware(r.machine()), added.dir, hardware(added.Machine))
	}
	r.runs = append(r.runs, added)
	for _, recorded := range added.Tasks {
		t := r.task(recorded.Name)
		if t == nil {
			page, err := lesson.Load(recorded.Name)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			t = &task{Task: recorded, lessons: page}
			r.tasks = append(r.tasks, t)
		}
		for _, c := range recorded.Cases {
			if added.Shapes {
				t.corners = with(t.corners, newTable(t, added, c))
			} else {
				t.tables = with(t.tables, newTable(t, added, c))
			}
		}
	}
	return nil
}

// with adds a table, in the place of an earlier one of the same case.
func with(tables []*table, added *table) []*table {
	i := slices.IndexFunc(tables, func(old *table) bool { return old.Label() == added.Label() })
	if i < 0 {
		return append(tables, added)
	}
	if added.Done || !tables[i].Done {
		tables[i] = added
	}
	return tables
}

func (t *task) tablesAndCorners() []*table { return slices.Concat(t.tables, t.corners) }

// usualTasks leaves out the tasks of which only corners were timed.
func (r *Report) usualTasks() []*task {
	return filter(r.tasks, func(t *task) bool { return len(t.tables) > 0 || len(t.corners) == 0 })
}

func (r *Report) task(name string) *task {
	return find(r.tasks, func(t *task) bool { return t.Name == name })
}

func (r *Report) machine() record.Machine { return r.runs[0].Machine }

func (r *Report) tables() []*table {
	var all []*table
	for _, t := range r.tasks {
		all = append(all, t.tablesAndCorners()...)
	}
	return all
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

// groupBy gathers the items that share a key, in the order in which the keys first appear.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	places := map[string]int{}
	for _, item := range items {
		place, seen := places[key(item)]
		if !seen {
			place = len(groups)
			places[key(item)], groups = place, append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

// list joins a text for each item with commas.
func list[T any](items []T, text func(T) doc.Text) doc.Text {
	texts := make([]doc.Text, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return doc.Join(", ", texts...)
}

// filter returns a new slice of the items that match.
func filter[T any](items []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !matches(item) })
}
