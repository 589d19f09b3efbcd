package suite

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// copyCeiling is a plain copy. Each worker reads an equal share of the CSV files
// under args[1:], and writes them to a synced file of its own in the folder args[0].
func copyCeiling(ctx context.Context, _ io.Reader, workers int, args []string) error {
	if len(args) < 2 {
		return errors.New("name the output folder, and then the inputs")
	}
	var paths []string
	for _, root := range args[1:] {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || strings.EqualFold(filepath.Ext(path), ".csv")) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	choice := axis.Choice{"fanout": "errgroup"}
	shares := min(blocks.Workers(choice, workers), len(paths))
	return blocks.FanOut.Pick(choice).Each(ctx, shares, shares, func(_, i int) error {
		return concatenate(ctx, paths[i*len(paths)/shares:(i+1)*len(paths)/shares], filepath.Join(args[0], strconv.Itoa(i)))
	})
}

func concatenate(ctx context.Context, paths []string, output string) error {
	file, err := outfile.Create(output, false)
	if err != nil {
		return err
	}
	defer file.Discard()
	w := bufio.NewWriterSize(&eagerWriter{file: file}, 256<<10)
	for _, path := range paths {
		in, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // The flag spares four system calls.
		if err != nil {
			return err
		}
		_, err = w.ReadFrom(in)
		if err := errors.Join(err, in.Close(), ctx.Err()); err != nil {
			return err
		}
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return file.Commit()
}

// eagerWriter allocates space ahead of its writes, and starts the disk on them early.
type eagerWriter struct {
	file                    *outfile.File
	written, sent, reserved int64
}

func (w *eagerWriter) Write(p []byte) (int, error) {
	const step = 4 << 20
	if w.written >= w.reserved {
		w.file.Reserve(w.reserved, step)
		w.reserved += step
	}
	n, err := w.file.Write(p)
	if w.written += int64(n); w.written-w.sent >= step {
		w.file.StartWriteback(w.sent, step)
		w.sent += step
	}
	return n, err
}
