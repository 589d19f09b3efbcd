package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// Files says where a report goes. An empty path leaves that rendering out.
type Files struct {
	Markdown, HTML string
	// Pages and Charts are the folders for the Markdown's page on each task and its SVG files.
	// By default they are "pages" and "charts", beside it.
	Pages, Charts string
	// Force lets it replace files that are no generated report.
	Force bool
}

// In returns the usual files of a folder.
func In(dir string) Files {
	return Files{Markdown: filepath.Join(dir, "REPORT.md"), HTML: filepath.Join(dir, "report.html")}
}

func (f Files) pages() string {
	return cmp.Or(f.Pages, filepath.Join(filepath.Dir(f.Markdown), "pages"))
}
func (f Files) charts() string {
	return cmp.Or(f.Charts, filepath.Join(filepath.Dir(f.Markdown), "charts"))
}

// Save writes the report: in HTML as one page, and in Markdown as a summary with a page for each task.
func (r *Report) Save(f Files) error {
	from := func(document string) origin {
		return func(run *analysis.Run) string { return link(document, run.Dir) }
	}
	pageOf := func(t *analysis.Task) string { return filepath.Join(f.pages(), doc.Slug(t.Name)+".md") }
	markdown := map[string]doc.Document{
		f.Markdown: r.summary(from(f.Markdown), func(t *analysis.Task) string { return link(f.Markdown, pageOf(t)) }),
	}
	for _, t := range r.tasksWithSections() {
		markdown[pageOf(t)] = r.page(t, from(pageOf(t)), link(pageOf(t), f.Markdown))
	}
	return f.save(func() doc.Document { return r.whole(from(f.HTML)) }, markdown)
}

// save writes the HTML document, and the Markdown documents by their paths.
func (f Files) save(html func() doc.Document, markdown map[string]doc.Document) error {
	if f.HTML != "" {
		if err := f.write(f.HTML, html().HTML()); err != nil {
			return err
		}
	}
	if f.Markdown == "" {
		return nil
	}
	files := map[string][]byte{}
	for path, d := range markdown {
		text, charts := d.Markdown(link(path, f.charts()))
		files[filepath.Clean(path)] = text
		for name, svg := range charts {
			files[filepath.Join(f.charts(), name)] = svg
		}
	}
	// The summary goes first: if it may not be replaced, nothing else is.
	for _, path := range append([]string{filepath.Clean(f.Markdown)}, slices.Sorted(maps.Keys(files))...) {
		if err := f.write(path, files[path]); err != nil {
			return err
		}
	}
	return errors.Join(removeStale(f.pages(), ".md", files), removeStale(f.charts(), ".svg", files))
}

// link returns the path from a document to a target or, where none leads there, the target's own.
func link(document, target string) string {
	base, baseErr := filepath.Abs(filepath.Dir(document))
	absolute, targetErr := filepath.Abs(target)
	if relative, err := filepath.Rel(base, absolute); cmp.Or(baseErr, targetErr, err) == nil {
		target = relative
	}
	return filepath.ToSlash(target)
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

// removeStale removes the pages or charts of an earlier report that this one does not have.
func removeStale(dir, extension string, current map[string][]byte) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if current[path] != nil || filepath.Ext(path) != extension {
			continue
		}
		if old, err := os.ReadFile(path); err == nil && generated(old) {
			if err := os.Remove(path); err != nil {
				return fmt.Errorf("removing part of an earlier report: %w", err)
			}
		}
	}
	return nil
}
