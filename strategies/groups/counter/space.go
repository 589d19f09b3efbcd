// Package counter finds the most frequent of many integer keys, within a memory cap.
// It is the special case of package groups in which a row is nothing but its key,
// so that a partition holds four or sixteen bytes for each.
//
// A [Counter] works in two phases. First each worker counts the frequent keys in a
// small table, and scatters the rest, by hash, over up to a thousand partitions. These
// go to disk once memory is full. Then each partition is counted on its own, in a
// table that fits the cache, and one that does not fit is split. Once the ranking
// has a high bar, a cheap sum shows that most partitions need no counting.
package counter

import (
	"math/bits"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

const (
	// A small input gets a partition for so many keys, and a table that is enough for those.
	partKeys, smallTable = 4 << 10, 512 << 10

	maxPageSize           = 4 << 10
	leastTable, mostTable = 1 << 10, 16 << 20
)

// Options says what a [Space] may use.
type Options struct {
	// Workers bounds the worker numbers that are passed in.
	Workers int
	// Memory is in bytes. Each worker takes 600 KB at least.
	Memory int64
	// TempDir is where to spill. Empty means a folder for temporary files on a disk.
	TempDir string
	// Rows is a guess at how many keys will be added. It spares a small input the cost of a thousand partitions.
	Rows int64
}

// A Space is the memory and disk that up to two counters share.
type Space struct {
	dir    spill.Dir
	store  *partition.Store
	parts  int
	memory slab.Slab
	// tables holds each worker's share of memory.
	tables [][]byte
}

// NewSpace returns a space, which must be closed.
func NewSpace(o Options) (_ *Space, err error) {
	s := &Space{dir: spill.Dir{Path: o.TempDir}, parts: int(min(o.Rows/partKeys+1, partition.MaxParts))}
	tableSize := min(max(int(o.Memory)/o.Workers/4, leastTable), mostTable) &^ 63
	if s.parts < partition.MaxParts {
		tableSize = min(tableSize, smallTable)
	}
	if s.memory, err = slab.New(o.Workers * tableSize); err != nil {
		return nil, err
	}
	for worker := range o.Workers {
		s.tables = append(s.tables, s.memory[worker*tableSize:][:tableSize])
	}
	// Each worker keeps a page open for every partition of both counters.
	pages := max(o.Memory-o.Memory/32-int64(len(s.memory)), 0)
	if s.store, err = partition.NewStore(&s.dir, pages, o.Workers, 2*partition.MaxParts, maxPageSize); err != nil {
		s.memory.Free()
		return nil, err
	}
	return s, nil
}

// TempBytes returns the most disk that was in use at once.
func (s *Space) TempBytes() int64 { return s.dir.Peak() }

// Close frees the memory and the disk.
func (s *Space) Close() {
	s.store.Close()
	s.memory.Free()
}

// floorPower returns the largest power of two that is no more than n, or 1.
func floorPower(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }
