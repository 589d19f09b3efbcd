package merge

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// A kernelCall appends up to size bytes of from, starting at offset, to another file, without bringing them into the process.
type kernelCall func(to, from *os.File, offset int64, size int) (int, error)

// inKernel makes a copier of a system call. If the files do not allow the call,
// it says so and copies in blocks, where io.Copy would do the same in silence.
func inKernel(name string, call kernelCall) func(*merger, *bufio.Writer) copier {
	return func(m *merger, w *bufio.Writer) copier {
		to := m.out.descriptor()
		if to == nil {
			m.notef("%s needs a file to write to, so blocks were copied instead", name)
		}
		inBlocks := copyBlocks(m, w)
		return func(in *input, body span, lineEnd string) error {
			for to != nil && body.len() > 0 {
				if err := errors.Join(w.Flush(), m.out.stopped()); err != nil {
					return err
				}
				n, err := call(to, in.file(), body.start, int(min(body.len(), writebackStep)))
				switch {
				case errors.Is(err, syscall.EINTR):
				case refused(err):
					m.notef("%s was refused (%v), so blocks were copied instead", name, err)
					to = nil
				case err != nil:
					return fmt.Errorf("copying %s with %s: %w", in.path(), name, err)
				case n == 0:
					return in.shrank()
				default:
					body.start += int64(n)
					m.out.grew(n)
				}
			}
			return inBlocks(in, body, lineEnd)
		}
	}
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
