// Package partition keeps bytes by partition, in pages of memory. Once the pages
// run out, the fullest partition is written to disk.
//
// A worker takes a page from the [Store], fills it, and puts it in a partition of a [Set].
// What the bytes mean, and which partition they belong in, is up to the caller.
package partition

import (
	"math/bits"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// MaxParts is the most partitions of a set. A cache line for each is about what the processor can keep open for writing.
	MaxParts = 1024
	// pieceSize is the most that goes to disk in one write, but for a long record.
	pieceSize = 256 << 10
	// minPageSize holds even if the open pages then take more memory than the store was given.
	minPageSize = 256
)

// Pick maps a hash to one of n partitions.
func Pick(hash uint32, n int) int { return int(uint64(hash) * uint64(n) >> 32) }

// A Store is the memory and disk that the sets of one job share. Workers may call it at the same time.
type Store struct {
	// Memory holds the pages. PageSize is a power of two.
	Memory   slab.Slab
	PageSize int
	// LongRoom is how many bytes of the heap [Set.PutLong] may take before it writes to disk. Set it before the first call.
	LongRoom int

	dir     *spill.Dir
	buffers []diskBuffers

	mu sync.Mutex
	// A page is open, or stored in a partition, or free. Those from fresh on were never touched.
	free          []uint32
	fresh         uint32
	stored, limit int
	sets          []*Set // those whose pages any of them may write out
}

// diskBuffers belong to one worker. A job that never spills makes none.
type diskBuffers struct{ reading, writing []byte }

func grown(buffer *[]byte, size int) []byte {
	if need := spill.LinkSize + size + vector.Width; len(*buffer) < need {
		*buffer = make([]byte, need+min(len(*buffer), need/4))
	}
	return *buffer
}

// NewStore returns a store of about so many bytes, in which each worker may have so many pages open. It must be closed.
func NewStore(dir *spill.Dir, bytes int64, workers, open, maxPageSize int) (*Store, error) {
	share := int(bytes-bytes/32) / workers // the rest is for the lists of pages
	// Open pages may take up half of all.
	size := 1 << (bits.Len(uint(max(share/2/open, minPageSize))) - 1)
	s := &Store{dir: dir, PageSize: min(size, maxPageSize), buffers: make([]diskBuffers, workers)}
	s.limit = max(min(share/s.PageSize-open, 1<<30/workers), 0) * workers
	var err error
	s.Memory, err = slab.New((s.limit+workers*open)*s.PageSize + vector.Width)
	return s, err
}

// Close frees the memory, and the disk of the sets from [Store.NewSet].
func (s *Store) Close() {
	for _, set := range s.sets {
		set.Close()
	}
	s.Memory.Free()
}

// Take opens a page, and returns its offset in Memory.
func (s *Store) Take() (offset int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.free) - 1; last >= 0 {
		number := s.free[last]
		s.free = s.free[:last]
		return int(number) * s.PageSize
	}
	s.fresh++
	return int(s.fresh-1) * s.PageSize
}

type page struct{ number, length uint32 }

func (s *Store) bytesOf(p page) []byte { return s.Memory[int(p.number)*s.PageSize:][:p.length] }

// release frees stored pages.
func (s *Store) release(pages []page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range pages {
		s.free = append(s.free, p.number)
	}
	s.stored -= len(pages)
}
