// Package partition counts more distinct addresses than fit in the cache, or in memory.
//
// A [Counter] works in two phases. First each worker counts the hot addresses in
// a small table and deals the rest, by hash, into the pages of up to a thousand
// partitions. Full pages stay in memory until there are none left; from then on
// the fullest partition is written out. Then each partition is counted on its own,
// in a table that fits the cache, and one that does not fit is dealt out again.
// Once the ranking has a high bar, a cheap sum shows that most need no counting.
package partition

import (
	"math/bits"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

const (
	// ways is the most partitions. A cache line for each is about what the processor can keep open for writing.
	ways = 1024
	// pieceSize is the most that goes to disk in one write.
	pieceSize = 256 << 10

	// A small input gets a partition for so many bytes of its text, and a table that is enough for those.
	partText, smallTable = 64 << 10, 512 << 10

	leastPage, mostPage   = 256, 4 << 10
	leastTable, mostTable = 1 << 10, 16 << 20
)

// A Space is the memory and disk that the counters of one job share: at most one of each key size.
type Space struct {
	dir      *spill.Dir
	memory   slab.Slab
	pages    []byte
	pageSize int
	desks    []desk
	// parts is the number of partitions of a counter.
	parts int

	mu sync.Mutex
	// A page is being filled, or stored in a partition, or free. Those from fresh on were never touched.
	free          []uint32
	fresh         uint32
	stored, limit int
	sets          []*set // those whose pages may be written out
}

// A desk is one worker's working memory.
type desk struct {
	table            []byte
	reading, writing []byte
}

// NewSpace returns a space of about so many bytes, and at least 600 KB for each worker. It must be closed.
// Text is a guess at the size of the input, which spares a small one the cost of a thousand partitions.
func NewSpace(dir *spill.Dir, bytes int64, workers int, text int64) (*Space, error) {
	bytes -= bytes / 16 // for the lists of pages
	share := int(bytes) / workers
	tableSize := min(max(share/4, leastTable), mostTable) &^ 63
	parts := int(min(text/partText+1, ways))
	if parts < ways {
		tableSize = min(tableSize, smallTable)
	}
	// Each worker keeps a page open for every partition of both key sizes. They may take up half of all pages.
	open := 2 * ways
	s := &Space{dir: dir, parts: parts, pageSize: min(max(floorPower((share-tableSize)/2/open), leastPage), mostPage)}
	s.limit = max(min((share-tableSize)/s.pageSize-open, 1<<30/workers), 0) * workers

	var err error
	if s.memory, err = slab.New((s.limit+workers*open)*s.pageSize + workers*tableSize); err != nil {
		return nil, err
	}
	s.pages = s.memory[workers*tableSize:]
	for worker := range workers {
		s.desks = append(s.desks, desk{table: s.memory[worker*tableSize:][:tableSize]})
	}
	return s, nil
}

// floorPower returns the largest power of two that is no more than n, or 1.
func floorPower(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

// Close frees the memory and the disk.
func (s *Space) Close() {
	for _, set := range s.sets {
		set.file.Close()
	}
	s.memory.Free()
}

// A page is a stretch of the space that holds keys.
type page struct{ number, length uint32 }

func (s *Space) bytesOf(p page) []byte { return s.pages[int(p.number)*s.pageSize:][:p.length] }

// take returns a free page. There is one for every page that a worker may have open. The caller holds the lock.
func (s *Space) take() uint32 {
	if last := len(s.free) - 1; last >= 0 {
		number := s.free[last]
		s.free = s.free[:last]
		return number
	}
	s.fresh++
	return s.fresh - 1
}

// release frees stored pages.
func (s *Space) release(pages []page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range pages {
		s.free = append(s.free, p.number)
	}
	s.stored -= len(pages)
}

// pieceBuffer returns *buf, making it on first use: a job that never spills needs none.
func pieceBuffer(buf *[]byte) []byte {
	if *buf == nil {
		*buf = make([]byte, spill.LinkSize+pieceSize)
	}
	return *buf
}
