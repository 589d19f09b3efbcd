package cases

import (
	"bufio"
	"context"
	"errors"
	"os"
	"syscall"

	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// Concatenate copies files into one, and syncs it.
func Concatenate(ctx context.Context, paths []string, output string) error {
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
