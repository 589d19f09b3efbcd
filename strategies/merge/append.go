package merge

import (
	"bufio"
	"cmp"
	"context"

	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
)

// blockSize is large enough to make system calls rare, and small enough to stay in the processor's cache.
const blockSize = 256 << 10

// A copier appends the rows of one file to the output.
type copier func(body *form.Body) error

// An appender takes the files one after another. It is their [form.Destination].
type appender struct {
	*bufio.Writer
	job    *job
	copy   copier
	buffer []byte
	// headSize is how much of each file is read along with its header.
	headSize int
}

// appending makes a method of a copier. One that goes round the appender's writer flushes that first.
func appending(newCopier func(a *appender) copier) method {
	return func(ctx context.Context, j *job) error {
		buffer, err := j.buffers.get()
		if err != nil {
			return err
		}
		defer j.buffers.put(buffer)
		a := &appender{Writer: bufio.NewWriterSize(j.out, blockSize), job: j, buffer: buffer, headSize: blockSize}
		a.copy = newCopier(a)
		reader := j.form.NewReader()
		defer reader.Close()
		_, err = a.Write(j.form.Opening)
		for i := 0; i < j.inputs.Len() && err == nil; i++ {
			err = reader.Send(ctx, i, a)
			err = cmp.Or(reader.CheckEncodings(), err)
		}
		return cmp.Or(err, a.Flush())
	}
}

func (a *appender) Buffer(int64) (buffer []byte, headSize int, err error) {
	return a.buffer[:blockSize], a.headSize, nil
}

func (a *appender) Copy(body *form.Body) error { return a.copy(body) }

func (a *appender) Workers() (int, error) { return a.job.share, nil }
