// Package tree finds the inputs of a merge that makes one output for each folder,
// and keeps its outputs from being taken for inputs.
package tree

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// A Tree is a root whose folders are mirrored as files under an output folder.
type Tree struct {
	root, outDir string
	rootInfo     fs.FileInfo
	// rootName names the output for files that lie in the root itself.
	rootName string
	listing  blocks.ListOptions
}

// A Device is a folder that holds inputs, or that cannot be merged.
type Device struct {
	Folder, Output string
	Inputs         *blocks.List
	Err            error
}

// New checks the two folders. Listing says which files are inputs.
func New(root, outDir string, listing blocks.ListOptions) (*Tree, error) {
	root, outDir = filepath.Clean(root), filepath.Clean(outDir) // as the paths below them will be
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	const each = option.Name("Each")
	if !info.IsDir() {
		return nil, option.Errorf("%s is not a folder; %v takes the folder that holds the devices", root, each)
	}
	if out, err := os.Stat(outDir); err == nil && !out.IsDir() {
		return nil, option.Errorf("%s is not a folder; %v writes its outputs into one", outDir, each)
	} else if os.SameFile(info, out) {
		return nil, fmt.Errorf("%s holds the inputs, so outputs there would be read as inputs; choose another folder", outDir)
	}
	absolute, err := filepath.Abs(root)
	return &Tree{root: root, outDir: outDir, rootInfo: info, rootName: filepath.Base(absolute), listing: listing}, err
}

// Devices walks the tree. It keeps only the names in the folders that lead to the current one.
func (t *Tree) Devices(ctx context.Context) iter.Seq[Device] {
	return func(yield func(Device) bool) { t.walk(ctx, "", nil, yield) }
}

func (t *Tree) walk(ctx context.Context, relative string, above []fs.FileInfo, yield func(Device) bool) bool {
	d := Device{Folder: filepath.Join(t.root, relative), Output: filepath.Join(t.outDir, cmp.Or(relative, t.rootName)+".csv")}
	info, _ := os.Stat(d.Folder) // Reading the folder reports any trouble.
	if slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(info, a) }) {
		return true // A link has led back up.
	}
	if t.sideOf(d.Folder) == amongOutputs {
		if t.sideOf(filepath.Join(blocks.RealPath(t.outDir), "..")) == amongInputs {
			return true // The output folder lies in the root, and is not searched.
		}
		d.Err = t.leadsToOutputs(d.Folder)
		return yield(d)
	}
	folder, err := blocks.ReadFolder(d.Folder, t.listing)
	if d.Inputs, d.Err = folder.Files, err; err == nil && d.Inputs.Len() > 0 {
		d.Err = t.check(d, folder.Links)
	}
	if (d.Err != nil || d.Inputs.Len() > 0) && !yield(d) {
		return false
	}
	for _, name := range folder.Folders {
		if ctx.Err() != nil || !t.walk(ctx, filepath.Join(relative, name), append(above, info), yield) {
			return false
		}
	}
	return true
}

// check refuses an output that would clash with another or land among the inputs, and an input that may be an output.
func (t *Tree) check(d Device, links []string) error {
	if d.Folder == t.root {
		path := filepath.Join(t.root, t.rootName)
		if twin, err := blocks.ReadFolder(path, t.listing); err == nil && twin.Files.Len() > 0 {
			return fmt.Errorf("its own files and those of %s would both go to %s; merge one of them by itself", path, d.Output)
		}
	}
	// A mirrored path can lead back into the root through a link, or if outDir is above the root.
	_, err := os.Stat(t.outDir)
	if err == nil && t.sideOf(d.Output) == amongInputs || filepath.Dir(blocks.RealPath(d.Output)) == blocks.RealPath(d.Folder) {
		return fmt.Errorf("its output %s would lie among the inputs; choose another output folder", d.Output)
	}
	for _, name := range links {
		if link := filepath.Join(d.Folder, name); t.sideOf(link) == amongOutputs {
			return t.leadsToOutputs(link)
		}
	}
	return nil
}

func (t *Tree) leadsToOutputs(link string) error {
	return fmt.Errorf("%s leads into %s, so outputs could be read as inputs; remove the link, or choose another output folder", link, t.outDir)
}

type side int

const (
	elsewhere side = iota
	amongInputs
	amongOutputs
)

// sideOf tells whether the root or the output folder is the nearer one above
// the place that path leads to, or would lead to if it existed.
func (t *Tree) sideOf(path string) side {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	out, _ := os.Stat(t.outDir) // It may come into being during the walk.
	for path = blocks.RealPath(path); ; path = filepath.Dir(path) {
		switch info, _ := os.Stat(path); {
		case os.SameFile(info, out):
			return amongOutputs
		case os.SameFile(info, t.rootInfo):
			return amongInputs
		case filepath.Dir(path) == path:
			return elsewhere
		}
	}
}
