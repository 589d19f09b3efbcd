package extsort

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

// A run is read through a window of a size between these, or of its longest row.
const (
	leastWindow = 16 << 10
	mostWindow  = 256 << 10
)

// A run is a sequence of sorted rows, in memory or on disk.
type run struct {
	size    int64
	longest int
	marks   []mark

	rows    []byte
	entries []entry

	file  *spill.File
	start int64
}

// A place is a row's position in a run. On disk only the offset counts.
type place struct {
	index  int
	offset int64
}

// A mark is a place at which reading can start, and the first markLength bytes of the key there.
type mark struct {
	key []byte
	place
}

const markLength = 128

func (r *run) mark(key []byte, at place) {
	r.marks = append(r.marks, mark{bytes.Clone(key[:min(len(key), markLength)]), at})
}

// gather returns rows of a run in memory, and the place after them.
func (r *run) gather(window []byte, from place) ([]byte, place) {
	rows, i := window[:0], from.index
	for ; i < len(r.entries) && len(rows)+int(r.entries[i].size) <= len(window); i++ {
		if (i-from.index)%prefetchRows == 0 {
			prefetch(r.rows, r.entries[i:])
		}
		e := r.entries[i]
		rows = append(rows, r.rows[e.at:e.at+e.size]...)
	}
	if i == from.index { // a row longer than the window
		e := r.entries[i]
		rows, i = r.rows[e.at:e.at+e.size], i+1
	}
	return rows, place{i, from.offset + int64(len(rows))}
}

// A cursor reads a run row by row.
type cursor struct {
	run    *run
	next   place
	window []byte
	unread []byte

	key, value []byte
}

// cursorBefore returns a cursor that will come to every key from low on.
func (r *run) cursorBefore(low []byte, window int) cursor {
	c := cursor{run: r}
	for _, m := range r.marks {
		if bytes.Compare(m.key, low) < 0 {
			c.next = m.place
		}
	}
	if r.file != nil {
		window = max(window, r.longest)
	}
	c.window = make([]byte, min(int64(window), r.size))
	return c
}

// advance moves to the next row, and reports whether there is one.
func (c *cursor) advance() (bool, error) {
	for {
		if key, value, end := measureRow(c.unread); end <= len(c.unread) {
			c.key, c.value, c.unread = c.unread[key:value:value], c.unread[value:end:end], c.unread[end:]
			return true, nil
		}
		if c.next.offset == c.run.size {
			return false, nil
		}
		if err := c.refill(); err != nil {
			return false, err
		}
	}
}

func (c *cursor) refill() error {
	if c.run.file == nil {
		c.unread, c.next = c.run.gather(c.window, c.next)
		return nil
	}
	kept := copy(c.window, c.unread)
	c.unread = c.window[:min(int64(len(c.window)), int64(kept)+c.run.size-c.next.offset)]
	n, err := c.run.file.ReadAt(c.unread[kept:], c.run.start+c.next.offset)
	c.next.offset += int64(n)
	return err
}
