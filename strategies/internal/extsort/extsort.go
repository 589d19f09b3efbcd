// Package extsort sorts more rows than fit in memory. A row is a key and a
// value, both byte strings, and rows are ordered by [bytes.Compare] on the key.
//
// Each worker fills a buffer of its own. A full buffer is sorted and written
// out as a run, and the runs are merged while they are read. If no buffer fills,
// the disk is never touched.
package extsort

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

// manyRuns is where a run starts to keep one mark only, lest marks outgrow the memory.
const manyRuns = 256

// A Sorter collects rows with [Sorter.Add], then hands them back with [Sorter.Sort].
type Sorter struct {
	dir    *spill.Dir
	memory int
	// buffers holds those of each worker, with the one in use first. It has several if its share is more than one can hold.
	buffers [][]*buffer

	mu   sync.Mutex
	file *spill.File // holds every run, so that one descriptor is enough
	runs []*run
}

// New returns a sorter for workers numbered from zero. Its buffers take about
// memory bytes at most, plus a few times the longest row. It must be closed.
func New(dir *spill.Dir, memory int64, workers int) *Sorter {
	s := &Sorter{dir: dir, memory: int(memory), buffers: make([][]*buffer, workers)}
	share := (s.memory - s.memory/8) / workers // An eighth is left for writing and merging.
	each := share/maxBuffer + 1
	for worker := range workers {
		for range each {
			s.buffers[worker] = append(s.buffers[worker], &buffer{size: share / each})
		}
	}
	return s
}

// Add copies a row into the sorter. Calls may overlap if their workers differ.
func (s *Sorter) Add(worker int, key, value []byte) error {
	own := s.buffers[worker]
	b := own[0]
	if !b.fits(key, value) {
		// The full buffer goes to the back. The next is written out only if it was filled before.
		copy(own, own[1:])
		own[len(own)-1] = b
		b = own[0]
		if err := s.flush(b); err != nil {
			return err
		}
		if err := b.makeRoom(key, value); err != nil {
			return err
		}
	}
	b.add(key, value)
	return nil
}

// Sort ends the adding. It returns the rows as 1 to parts ranges of about equal
// size, which may be read in parallel. Every key in a range is less than every
// key in the next. Rows with equal keys come in no set order.
func (s *Sorter) Sort(ctx context.Context, parts int) ([]*Rows, error) {
	memory := s.memory / 8
	if len(s.runs) == 0 {
		s.sortInMemory()
	} else {
		if err := s.flushAll(); err != nil {
			return nil, err
		}
		memory = s.memory / 2 // on the heap, where garbage can double it
		if err := s.reduceRuns(ctx, memory/parts); err != nil {
			return nil, err
		}
	}
	bounds := splitKeys(s.runs, parts)
	ranges := make([]*Rows, len(bounds)-1)
	for i := range ranges {
		ranges[i] = merge(ctx, s.runs, bounds[i], bounds[i+1], memory/parts)
	}
	return ranges, nil
}

// Close frees the sorter's memory and disk space. Nothing may be reading its rows.
func (s *Sorter) Close() {
	for _, b := range slices.Concat(s.buffers...) {
		b.memory.Free()
	}
	s.file.Close()
}

func (s *Sorter) sortInMemory() {
	filled := slices.DeleteFunc(slices.Concat(s.buffers...), func(b *buffer) bool { return b.count == 0 })
	s.runs = make([]*run, max(len(filled), 1))
	s.runs[0] = new(run) // A merge needs a run, even if it has no rows.
	var sorting sync.WaitGroup
	for i, b := range filled {
		sorting.Go(func() { s.runs[i] = b.sorted() })
	}
	sorting.Wait()
}

func (s *Sorter) flushAll() error {
	var group errgroup.Group
	for _, b := range slices.Concat(s.buffers...) {
		group.Go(func() error {
			defer b.memory.Free()
			return s.flush(b)
		})
	}
	return group.Wait()
}

// flush empties a buffer into a run on disk.
func (s *Sorter) flush(b *buffer) error {
	if b.count == 0 {
		return nil
	}
	r := b.sorted()
	file, err := s.register(r)
	if err != nil {
		return err
	}
	return b.moveTo(file, r)
}

func (s *Sorter) register(r *run) (_ *spill.File, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		s.file, err = s.dir.Create()
	}
	if n := len(s.runs); n > manyRuns && len(r.marks) > 0 {
		r.marks = []mark{r.marks[n%len(r.marks)]}
	}
	s.runs = append(s.runs, r)
	return s.file, err
}

// reduceRuns merges runs into longer ones until all can be read at once within memory.
func (s *Sorter) reduceRuns(ctx context.Context, memory int) error {
	for {
		n, need := 0, 0
		for ; n < len(s.runs); n++ {
			if need += max(leastWindow, s.runs[n].longest); need > memory && n >= 2 {
				break
			}
		}
		if n == len(s.runs) {
			return nil
		}
		longer, err := mergeTo(ctx, s.file, s.runs[:n], memory)
		if err != nil {
			return err
		}
		s.runs = append(s.runs[n:], longer)
	}
}

// splitKeys returns the bounds of up to parts ranges. The first and last are nil, for no bound.
func splitKeys(runs []*run, parts int) [][]byte {
	var keys [][]byte
	for _, r := range runs {
		for _, m := range r.marks {
			keys = append(keys, m.key)
		}
	}
	slices.SortFunc(keys, bytes.Compare)
	bounds := [][]byte{nil}
	for i := 1; i < parts && len(keys) > 0; i++ {
		bounds = append(bounds, keys[i*len(keys)/parts])
	}
	return append(slices.CompactFunc(bounds, bytes.Equal), nil)
}
