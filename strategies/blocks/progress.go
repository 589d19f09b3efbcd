package blocks

import (
	"io"
	"sync/atomic"
)

// Progress counts the bytes that have been read of a source, as they are stored. Set
// [Source.Progress] before a task runs, and ask from any goroutine. A second pass counts again.
type Progress struct {
	done atomic.Int64
	list atomic.Pointer[List]
}

// Done returns the number of bytes read so far.
func (p *Progress) Done() int64 { return p.done.Load() }

// Total returns the size of all inputs. That is not known before they are listed, or with a pipe among them.
func (p *Progress) Total() (size int64, known bool) {
	l := p.list.Load()
	if l == nil {
		return 0, false
	}
	for i := range l.Len() {
		source := l.At(i)
		stored, _, err := source.Stat()
		if err != nil || !l.Reopens(i) {
			return 0, false
		}
		if source.member != nil { // Its bytes are counted as they leave the archive.
			stored = int64(source.member.file.UncompressedSize64)
		}
		size += stored
	}
	return size, true
}

func (p *Progress) add(n int) {
	if p != nil {
		p.done.Add(int64(n))
	}
}

// countedReader counts the bytes that go into a filter, since a scan sees only those that come out.
type countedReader struct {
	io.Reader
	progress *Progress
}

func (c countedReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.progress.add(n)
	return n, err
}
