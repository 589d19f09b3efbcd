// Package pagecache puts files into the page cache or takes them out, and
// measures how far that worked. It needs no privileges and changes no setting.
package pagecache

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Hot is the share of the pages above which files count as cached.
const Hot = 0.99

// Files is a set of files whose cache state is controlled together.
type Files struct {
	// Bytes is their total size.
	Bytes int64

	paths        []string
	synced, read bool
}

// List collects the regular files at or under the given paths.
func List(roots []string) (*Files, error) {
	var files Files
	for _, root := range roots {
		root, err := filepath.EvalSymlinks(root)
		if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
				files.paths = append(files.paths, path)
				files.Bytes += info.Size()
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return &files, nil
}

// Stamp sums up the state of files well enough to notice that one was written to or removed.
type Stamp struct{ bytes, times int64 }

// Stamp looks at the files as they are now.
func (f *Files) Stamp() (s Stamp) {
	for _, path := range f.paths {
		if info, err := os.Stat(path); err == nil {
			s.bytes += info.Size()
			s.times += info.ModTime().UnixNano()
		}
	}
	return s
}

// Warm reads the files unless they are cached already, and returns the share that then is.
func (f *Files) Warm(ctx context.Context) (cached float64, err error) {
	// The first time it reads them anyway: for another user's file, mincore says that every page is cached.
	if f.read {
		if cached, err = f.cached(ctx); err != nil || cached > Hot {
			return cached, err
		}
	}
	f.read = true
	buffer := make([]byte, 1<<20)
	return f.change(ctx, func(file *os.File) error {
		for ctx.Err() == nil {
			if _, err := file.Read(buffer); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

// Evict drops the files from the cache, where [CanEvict], and returns the share that stayed.
func (f *Files) Evict(ctx context.Context) (cached float64, err error) { return f.change(ctx, evict) }

func (f *Files) change(ctx context.Context, do func(*os.File) error) (cached float64, err error) {
	// Dirty pages cannot be dropped, and writing them back would disturb a timing.
	if !f.synced {
		if err := each(ctx, f.paths, 1, writeBack); err != nil {
			return 0, err
		}
		f.synced = true
	}
	if err := each(ctx, f.paths, 1, do); err != nil {
		return 0, err
	}
	return f.cached(ctx)
}

// mostMeasured bounds how many files, evenly spread, are asked about before each run.
const mostMeasured = 200

func (f *Files) cached(ctx context.Context) (float64, error) {
	var resident, all int
	err := each(ctx, f.paths, 1+len(f.paths)/mostMeasured, func(file *os.File) error {
		r, n, err := residentPages(file)
		resident, all = resident+r, all+n
		return err
	})
	if all == 0 {
		return 0, err
	}
	return float64(resident) / float64(all), err
}

func each(ctx context.Context, paths []string, step int, do func(*os.File) error) error {
	for i := 0; i < len(paths) && ctx.Err() == nil; i += step {
		file, err := os.Open(paths[i])
		if errors.Is(err, fs.ErrNotExist) {
			continue // A database's side files come and go.
		}
		if err != nil {
			return err
		}
		if err := errors.Join(do(file), file.Close()); err != nil {
			return err
		}
	}
	return ctx.Err()
}
