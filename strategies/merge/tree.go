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
	// The output folder may come into being during the walk, and a link may lead back up.
	out, _ := os.Stat(t.outDir)
	if os.SameFile(info, out) || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(info, a) }) {
		return true
	}
	var f *folder
	if err == nil {
		f, err = readFolder(p.Folder)
	}
	if p.Err = err; err != nil {
		return yield(p)
	}
	if f.files.len() > 0 {
		p.inputs, p.Err = &list{prefix: f.prefix, names: &f.files, notes: f.notes()}, t.checkOutput(relative, p.Output)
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

// checkOutput refuses an output that would clash with another, or land among the inputs.
func (t *tree) checkOutput(relative, output string) error {
	if relative == "" {
		if twin, err := readFolder(filepath.Join(t.root, t.rootName)); err == nil && twin.files.len() > 0 {
			return fmt.Errorf("its own files and those of %s would both go to %s; merge one of them by itself", twin.prefix, output)
		}
	}
	// If outDir is above the root, a mirrored path can lead back into the root.
	for dir := filepath.Dir(relative); dir != "."; dir = filepath.Dir(dir) {
		if info, _ := os.Stat(filepath.Join(t.outDir, dir)); os.SameFile(info, t.rootInfo) {
			return fmt.Errorf("its output %s would lie among the inputs; choose another output folder", output)
		}
	}
	return nil
}
