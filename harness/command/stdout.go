package command

import (
	"context"
	"io"
	"os"
)

// Interruptible lets an interrupt end a write to a pipe, which never returns while nobody reads.
func Interruptible(ctx context.Context, w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return pipeWriter{ctx, w}
}

type pipeWriter struct {
	ctx  context.Context
	pipe io.Writer
}

// Write runs aside, and is left behind on an interrupt: the process is about to exit.
func (w pipeWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = w.pipe.Write(p)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-w.ctx.Done():
		return 0, w.ctx.Err()
	}
}
