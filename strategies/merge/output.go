package merge

import (
	"io"
	"os"

	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// output is where a merge goes: a file of our own, or the caller's writer.
type output struct {
	writer io.Writer
	file   *outfile.File // nil for a caller's writer
	// stopped lets a cancellation end the copying of a long file.
	stopped func() error

	size int64
}

func (o *output) Write(p []byte) (int, error) {
	if err := o.stopped(); err != nil {
		return 0, err
	}
	n, err := o.writer.Write(p)
	o.size += int64(n)
	return n, err
}

// grew counts bytes that were appended through the descriptor.
func (o *output) grew(n int) {
	if o.size += int64(n); o.file != nil {
		o.file.Appended(n)
	}
}

// descriptor returns the open file behind the output, or nil.
func (o *output) descriptor() *os.File {
	if o.file != nil {
		return o.file.Descriptor()
	}
	file, _ := o.writer.(*os.File)
	return file
}
