package cases

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// SetCopyCeilings enters the plain ways of copying w.Inputs, for a task whose ceiling is [CopyCeiling].
func SetCopyCeilings(w *harness.Workload) {
	by := func(way string) []string { return slices.Concat([]string{way, harness.Output}, w.Inputs) }
	w.Ceiling, w.Ceilings = by("cached"), map[string][]string{direct: by(direct)}
}

// CopyCeiling is the ceiling of a task that writes what it reads. Each writer copies an equal share
// of the files to a synced file of its own. The arguments are "cached" or "direct", the folder
// to write into, and the inputs: files, or folders that are searched for CSV files.
func CopyCeiling(ctx context.Context, _ io.Reader, workers int, args []string) error {
	if len(args) < 3 {
		return errors.New("name the way of writing, the output folder, and then the inputs")
	}
	uncached, folder := args[0] == direct, args[1]
	paths, err := listCSVFiles(args[2:])
	if err != nil {
		return err
	}
	writers := Threads(harness.Params{Workers: workers})
	if uncached {
		writers *= 4 // Each waits for the disk, so it takes more of them to keep the cores busy.
	}
	writers = min(writers, len(paths))
	group, ctx := errgroup.WithContext(ctx)
	for i := range writers {
		share := paths[i*len(paths)/writers : (i+1)*len(paths)/writers]
		group.Go(func() error { return concatenate(ctx, share, filepath.Join(folder, strconv.Itoa(i)), uncached) })
	}
	return group.Wait()
}

func listCSVFiles(roots []string) (paths []string, err error) {
	for _, root := range roots {
		err = errors.Join(err, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || strings.Contains(strings.ToLower(entry.Name()), ".csv")) {
				paths = append(paths, path)
			}
			return err
		}))
	}
	return paths, err
}

func concatenate(ctx context.Context, paths []string, output string, uncached bool) error {
	file, err := outfile.Create(output, false)
	if err != nil {
		return err
	}
	defer file.Discard()
	const cachedSize = 256 << 10 // It stays in the processor's cache between the read and the write.
	out := copyBuffer{file: file, data: directBuffer()[:0:cachedSize]}
	if uncached {
		bypassCache(file.Descriptor())
		out.data = directBuffer()[:0]
	}
	for _, path := range paths {
		if err := errors.Join(out.add(path), ctx.Err()); err != nil {
			return err
		}
	}
	out.data = out.data[:(len(out.data)+directBlock-1)/directBlock*directBlock]
	if err := out.flush(); err != nil {
		return err
	}
	return file.Commit()
}

// copyBuffer gathers the inputs, so that every write is a large one.
type copyBuffer struct {
	file              *outfile.File
	data              []byte
	written, reserved int64
}

// add takes three system calls for a small file, where [os.File] would take seven.
func (b *copyBuffer) add(path string) error {
	fd, err := syscall.Open(path, syscall.O_RDONLY, 0)
	if err != nil {
		return &os.PathError{Op: "open", Path: path, Err: err}
	}
	defer syscall.Close(fd)
	for {
		n, err := syscall.Read(fd, b.data[len(b.data):cap(b.data)])
		if err != nil {
			return &os.PathError{Op: "read", Path: path, Err: err}
		}
		if b.data = b.data[:len(b.data)+n]; len(b.data) < cap(b.data) {
			return nil // A file on a disk gives less than was asked for only at its end.
		}
		if err := b.flush(); err != nil {
			return err
		}
	}
}

func (b *copyBuffer) flush() error {
	if b.written >= b.reserved && len(b.data) == cap(b.data) {
		b.file.Reserve(b.reserved, outfile.WritebackStep)
		b.reserved += outfile.WritebackStep
	}
	n, err := b.file.Write(b.data)
	b.written, b.data = b.written+int64(n), b.data[:0]
	return err
}
