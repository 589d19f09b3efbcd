// Package report shows what runs found, as tables, charts and advice: in a terminal, in Markdown and in HTML.
//
// Nothing but the records and the tasks' lessons goes in, so a run's report regenerates byte for byte.
package report

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Report is what one or more runs on one machine found.
type Report struct {
	results *analysis.Results
	lessons map[string]*lesson.Page
}

// Load reads the runs in one or more folders, which must come from one machine. A folder may be named by its run.json.
// Where two runs timed the same case, the last to finish it counts.
// Lessons holds the Markdown of the tasks' lessons by task, and of their lectures by axis.
func Load(lessons map[string]string, dirs ...string) (*Report, error) {
	var runs []*analysis.Run
	for _, path := range dirs {
		dir := Folder(path)
		if isFile(dir) {
			return nil, fmt.Errorf("%s is a file; name a run's folder, or the %s in it", dir, record.FileName)
		}
		recorded, err := record.Read(dir)
		if err != nil {
			return nil, err
		}
		runs = append(runs, &analysis.Run{Run: recorded, Dir: dir})
		if first, this := hardware(runs[0].Machine), hardware(recorded.Machine); first != this {
			return nil, fmt.Errorf("%s ran on %s and %s on %s; only runs of one machine can be combined", runs[0].Dir, first, dir, this)
		}
	}
	r := &Report{analysis.Combine(runs...), map[string]*lesson.Page{}}
	for task, source := range lessons {
		page, err := lesson.Parse(source)
		if err == nil {
			err = checkEvidence(page)
		}
		if err != nil {
			return nil, fmt.Errorf("the lessons of %s: %w", task, err)
		}
		r.lessons[task] = page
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

func (r *Report) firstRun() *analysis.Run { return r.results.Runs[0] }

// advisable returns the tasks that have strategies to choose from, and cases other than corners to choose by.
func (r *Report) advisable() []*analysis.Task {
	return items.Filter(r.results.Tasks, func(t *analysis.Task) bool { return t.HasStrategies() && len(t.Tables) > 0 })
}

// commitOf tells which code a table timed, where the report holds more than one version.
func (r *Report) commitOf(t *analysis.Table) string {
	if !r.results.SeveralCommits() {
		return ""
	}
	return ", commit " + t.Commit()
}
