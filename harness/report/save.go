package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/harness/report/chart"
	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// Files says where a report goes. An empty path leaves that rendering out.
type Files struct {
	Markdown, HTML string
	// Charts is the folder for the Markdown's SVG files. The default is "charts", beside it.
	Charts string
	// Force lets it replace files that are no generated report.
	Force bool
}

// In returns the usual files of a folder.
func In(dir string) Files {
	return Files{Markdown: filepath.Join(dir, "REPORT.md"), HTML: filepath.Join(dir, "report.html")}
}

// Save writes the report. Its links are relative to where it goes.
func (r *Report) Save(f Files) error { return f.save(r.runs, r.document) }

func (f Files) save(runs []*run, compose func(origin) doc.Document) error {
	if f.HTML != "" {
		from, err := originOf(f.HTML, runs)
		if err != nil {
			return err
		}
		if err := f.write(f.HTML, compose(from).HTML()); err != nil {
			return err
		}
	}
	if f.Markdown == "" {
		return nil
	}
	chartDir := cmp.Or(f.Charts, filepath.Join(filepath.Dir(f.Markdown), "charts"))
	from, err := originOf(f.Markdown, runs)
	if err != nil {
		return err
	}
	chartLink, err := relative(f.Markdown, chartDir)
	if err != nil {
		return err
	}
	text, charts := compose(from).Markdown(chartLink)
	if err := f.write(f.Markdown, text); err != nil {
		return err
	}
	for name, svg := range charts {
		if err := f.write(filepath.Join(chartDir, name), svg); err != nil {
			return err
		}
	}
	return removeStale(chartDir, charts)
}

func originOf(document string, runs []*run) (origin, error) {
	paths := map[*run]string{}
	for _, r := range runs {
		var err error
		if paths[r], err = relative(document, r.dir); err != nil {
			return nil, err
		}
	}
	return func(r *run) string { return paths[r] }, nil
}

// relative returns the link from a document to a target.
func relative(document, target string) (string, error) {
	base, err := filepath.Abs(filepath.Dir(document))
	if err != nil {
		return "", err
	}
	if target, err = filepath.Abs(target); err != nil {
		return "", err
	}
	link, err := filepath.Rel(base, target)
	return filepath.ToSlash(link), err
}

// write replaces a file that an earlier report left, and no other unless forced.
func (f Files) write(path string, content []byte) error {
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, content) {
		return nil
	}
	out, err := outfile.Create(path, f.Force || generated(old))
	if err != nil {
		return err
	}
	defer out.Discard()
	if _, err := out.Write(content); err != nil {
		return err
	}
	return out.Commit()
}

func generated(content []byte) bool {
	head := content[:min(len(content), 200)]
	return bytes.Contains(head, []byte(doc.Generated)) || bytes.HasPrefix(head, []byte(chart.FileStart))
}

// removeStale removes the charts of an earlier report that this one does not have.
func removeStale(dir string, current map[string][]byte) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if current[entry.Name()] != nil || filepath.Ext(path) != ".svg" {
			continue
		}
		if old, err := os.ReadFile(path); err == nil && generated(old) {
			if err := os.Remove(path); err != nil {
				return fmt.Errorf("removing a chart that is no longer used: %w", err)
			}
		}
	}
	return nil
}
