package merge

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
)

// A tree is a root whose folders are mirrored as files under outDir.
type tree struct {
	root, outDir string
	rootInfo     fs.FileInfo
	// rootName names the output for files that lie in the root itself.
	rootName string
}

// A pending device has been found but not merged.
type pending struct {
	Device
	inputs *list
}

func newTree(root, outDir string) (*tree, error) {
	root, outDir = filepath.Clean(root), filepath.Clean(outDir) // as the paths below them will be
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; --each takes the folder that holds the devices", root)
	}
	if out, err := os.Stat(outDir); err == nil && !out.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; with --each, -o names the folder for the outputs", outDir)
	} else if os.SameFile(info, out) {
		return nil, fmt.Errorf("%s holds the inputs, so outputs there would be read as inputs; choose another folder", outDir)
	}
	absolute, err := filepath.Abs(root)
	return &tree{root: root, outDir: outDir, rootInfo: info, rootName: filepath.Base(absolute)}, err
}

// devices yields the folders that hold CSV files, and those that cannot be
// read. It keeps only the names in the folders that lead to the current one.
func (t *tree) devices(ctx context.Context) iter.Seq[pending] {
	return func(yield func(pending) bool) { t.walk(ctx, "", nil, yield) }
}

func (t *tree) walk(ctx context.Context, relative string, above []fs.FileInfo, yield func(pending) bool) bool {
	p := pending{Device: Device{Folder: filepath.Join(t.root, relative), Output: filepath.Join(t.outDir, relative+".csv")}}
	if relative == "" {
		p.Output = filepath.Join(t.outDir, t.rootName+".csv")
	}
	info, err := os.Stat(p.Folder)
	if slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(info, a) }) {
		return true // A link has led back up.
	}
	if err == nil && t.sideOf(p.Folder) == amongOutputs {
		if t.sideOf(filepath.Join(realPath(t.outDir), "..")) == amongInputs {
			return true // The output folder lies in the root, and is not searched.
		}
		err = t.leadsToOutputs(p.Folder)
	}
	var f *folder
	if err == nil {
		f, err = readFolder(p.Folder)
	}
	if p.Err = err; err != nil {
		return yield(p)
	}
	if f.files.len() > 0 {
		p.inputs, p.Err = &list{prefix: f.prefix, names: &f.files, notes: f.notes()}, t.checkDevice(f, relative, p.Output)
		if !yield(p) {
			return false
		}
	}
	slices.SortFunc(f.folders, compareNatural)
	for _, name := range f.folders {
		if ctx.Err() != nil || !t.walk(ctx, filepath.Join(relative, name), append(above, info), yield) {
			return false
		}
	}
	return true
}

// checkDevice refuses an output that would clash with another or land among the inputs, and an input that may be an output.
func (t *tree) checkDevice(f *folder, relative, output string) error {
	if relative == "" {
		if twin, err := readFolder(filepath.Join(t.root, t.rootName)); err == nil && twin.files.len() > 0 {
			return fmt.Errorf("its own files and those of %s would both go to %s; merge one of them by itself", twin.prefix, output)
		}
	}
	// A mirrored path can lead back into the root through a link, or if outDir is above the root.
	_, err := os.Stat(t.outDir)
	if err == nil && t.sideOf(output) == amongInputs || filepath.Dir(realPath(output)) == realPath(f.prefix) {
		return fmt.Errorf("its output %s would lie among the inputs; choose another output folder", output)
	}
	for _, name := range f.links {
		if t.sideOf(f.prefix+name) == amongOutputs {
			return t.leadsToOutputs(f.prefix + name)
		}
	}
	return nil
}

func (t *tree) leadsToOutputs(link string) error {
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
func (t *tree) sideOf(path string) side {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	out, _ := os.Stat(t.outDir) // It may come into being during the walk.
	for path = realPath(path); ; path = filepath.Dir(path) {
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
