package merge

import (
	"io"
	"io/fs"
	"os"

	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// writebackStep is how much an output grows before it is sent on to the disk.
const writebackStep = 4 << 20

// output is where a merge goes: a file of our own, or the caller's writer.
type output struct {
	writer io.Writer
	file   *outfile.File // nil for a caller's writer
	// stopped lets a cancellation end the copying of a long file.
	stopped func() error

	size     int64
	sentUpTo int64
}

func (o *output) Write(p []byte) (int, error) {
	if err := o.stopped(); err != nil {
		return 0, err
	}
	n, err := o.writer.Write(p)
	o.grew(n)
	return n, err
}

// grew counts bytes that were appended. The disk works on them while the
// merge goes on, which leaves the final sync little to wait for.
func (o *output) grew(n int) {
	o.size += int64(n)
	// Stop short of the last pages, which are still being written.
	if end := o.size - o.size%writebackStep; o.file != nil && end > o.sentUpTo {
		o.file.StartWriteback(o.sentUpTo, end-o.sentUpTo)
		o.sentUpTo = end
	}
}

// descriptor returns the open file behind the output, or nil.
func (o *output) descriptor() *os.File {
	if o.file != nil {
		return o.file.File
	}
	file, _ := o.writer.(*os.File)
	return file
}

// regularFile describes the regular file that w writes to, or returns nil.
func regularFile(w io.Writer) fs.FileInfo {
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}
