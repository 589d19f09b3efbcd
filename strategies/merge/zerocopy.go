package merge

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// A kernelCall appends up to size bytes of from, starting at offset, to another file, without bringing them into the process.
type kernelCall func(to, from *os.File, offset int64, size int) (int, error)

// inKernel makes a copier of a system call. If the files do not allow the call,
// it says so and copies in blocks, where io.Copy would do the same in silence.
// The rows stay in the kernel, so only the end of each file is checked.
func inKernel(name string, call kernelCall) func(*appender) copier {
	return func(a *appender) copier {
		inBlocks, to := copyBlocks(a), a.job.out.descriptor()
		if to == nil {
			a.job.notef("%s needs a file to write to, so blocks were copied instead", name)
			return inBlocks
		}
		a.headSize = 0
		return func(body *form.Body) error {
			if to == nil {
				return inBlocks(body)
			}
			err := body.CheckEnd()
			if err == nil {
				err = call.copyAll(a, to, body)
			}
			if refused(err) {
				a.job.notef("%s was refused (%v), so blocks were copied instead", name, errors.Unwrap(err))
				to = nil
				_, err = io.CopyN(a, io.NewSectionReader(body.File.OS(), body.Start, body.End), body.End-body.Start)
				err = cmp.Or(body.File.CheckSize(), err)
			}
			a.WriteString(body.MissingLineEnd)
			return err
		}
	}
}

func (call kernelCall) copyAll(a *appender, to *os.File, body *form.Body) error {
	for body.Start < body.End {
		if err := cmp.Or(a.Flush(), a.job.out.stopped()); err != nil {
			return err
		}
		switch n, err := call(to, body.File.OS(), body.Start, int(min(body.End-body.Start, outfile.WritebackStep))); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return fmt.Errorf("copying %s: %w", body.File.Path(), err)
		case n == 0:
			return body.File.Shrank()
		default:
			body.Start += int64(n)
			a.job.out.grew(n)
		}
	}
	return nil
}

// refused tells a call that these files do not allow from one that failed.
// EBADF means an output opened to append, and EAGAIN one that does not block.
func refused(err error) bool {
	switch errno, _ := errors.AsType[syscall.Errno](err); errno {
	case syscall.EXDEV, syscall.EINVAL, syscall.EPERM, syscall.EBADF, syscall.EAGAIN:
		return true
	}
	return errors.Is(err, errors.ErrUnsupported)
}
