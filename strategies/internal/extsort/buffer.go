package extsort

import (
	"golang.org/x/sys/cpu"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// An entry stands for a row while it is sorted, so that the row need not move.
type entry struct {
	prefix   prefix
	at, size uint32
}

const (
	entrySize = 16
	// perRow is what a row needs beside its own bytes: an entry, and room to sort it into.
	perRow = 2 * entrySize
	// maxBuffer keeps an entry's offsets to 32 bits.
	maxBuffer = 1 << 30
	// marksPerBuffer sets how evenly the rows can be split into ranges.
	marksPerBuffer = 64
	prefetchRows   = 32
)

// prefetch starts to load the rows of up to prefetchRows entries, so that their cache misses overlap.
func prefetch(rows []byte, entries []entry) {
	var ends [2 * prefetchRows]uint32
	entries = entries[:min(len(entries), prefetchRows)]
	for i, e := range entries {
		ends[2*i], ends[2*i+1] = e.at, e.at+e.size-1
	}
	vector.Prefetch(rows, ends[:2*len(entries)], 0)
}

// A buffer holds one worker's rows. They fill its memory from the front and
// their entries from the back, so it is used in full whatever their length.
type buffer struct {
	size   int
	memory slab.Slab
	slots  []entry // memory, seen as entries
	used   int     // bytes of rows
	count  int
	_      cpu.CacheLinePad
}

func spaceFor(key, value []byte) int { return maxHeader + len(key) + len(value) + perRow }

func (b *buffer) fits(key, value []byte) bool {
	return b.used+b.count*perRow+spaceFor(key, value) <= len(b.slots)*entrySize
}

// makeRoom gives an empty buffer its usual memory, or more for an outsize row.
func (b *buffer) makeRoom(key, value []byte) (err error) {
	if size := max(b.size, spaceFor(key, value)+entrySize); size != len(b.memory) {
		b.memory.Free()
		b.memory, err = slab.New(size)
		b.slots = slab.As[entry](b.memory)
	}
	return err
}

func (b *buffer) add(key, value []byte) {
	end := len(appendRow(b.memory[:b.used], key, value))
	b.count++
	b.slots[len(b.slots)-b.count] = entry{prefixOf(key), uint32(b.used), uint32(end - b.used)}
	b.used = end
}

// spare returns the room that sorting needs, which is free at other times.
func (b *buffer) spare() []entry { return b.slots[len(b.slots)-2*b.count:][:b.count] }

// sorted sorts the entries, and returns a run that reads the rows through them.
func (b *buffer) sorted() *run {
	r := &run{rows: b.memory, entries: b.slots[len(b.slots)-b.count:]}
	sortEntries(r.rows, r.entries, b.spare(), 0)
	// Marks are evenly spaced in all runs, unless that would leave a short run with none.
	spacing := int64(min(b.size/marksPerBuffer, b.used/8))
	next := spacing
	for i, e := range r.entries {
		if r.size >= next {
			r.mark(keyOf(r.rows[e.at:]), place{i, r.size})
			next = r.size + spacing
		}
		r.size += int64(e.size)
		r.longest = max(r.longest, int(e.size))
	}
	return r
}

// moveTo writes the buffer's run to file and empties the buffer.
func (b *buffer) moveTo(file *spill.File, r *run) error {
	start := file.Reserve(r.size)
	window := slab.Bytes(b.spare())
	window = window[:min(len(window), mostWindow)]
	for at := (place{}); at.offset < r.size; {
		rows, next := r.gather(window, at)
		if _, err := file.WriteAt(rows, start+at.offset); err != nil {
			return err
		}
		at = next
	}
	r.rows, r.entries, r.file, r.start = nil, nil, file, start
	b.used, b.count = 0, 0
	return nil
}
