// Package groups gathers rows by key, on several workers and within a memory cap.
//
// A job gives a [Grouper] the keys of a batch, gets back a small number for each row's
// group, and updates its own [State] at those numbers. Groups that do not fit in
// memory go to partitions, by the hash of their keys, and from there to disk. At the
// end the partitions are merged one by one, and the job takes each group once:
// in any order from [Grouper.Each], sorted from [Grouper.Rank], or to merge in
// another process from [Grouper.WritePartial].
package groups

import (
	"cmp"
	"errors"
	"runtime"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// ErrMemory matches the errors of jobs that do not fit their memory cap.
var ErrMemory = errors.New("not enough memory")

// WorkerMemory is the least memory that a worker uses, whatever the cap.
const WorkerMemory = 4 << 20

// maxShard keeps the offsets in a shard to 32 bits.
const maxShard = 1 << 30

// Options says how to group. The zero value is the best for one worker a core.
type Options struct {
	// Table is a value of the [Tables] axis.
	Table NewTable
	// Workers bounds the worker numbers that the job passes in.
	Workers int
	// Memory caps the bytes that groups take, but for a few copies of the largest. The default is [FreeMemory].
	Memory int64
	// TempDir is where groups go that do not fit. The default is the system's temporary folder.
	TempDir string
}

// Validate refuses options that no input could meet.
func (o Options) Validate() error {
	return cmp.Or(option.NotNegative("Workers", o.Workers), option.NotNegative("Memory", o.Memory))
}

// A Grouper holds the groups of one job. Call Add from the workers, and then one of Each, Rank and WritePartial.
type Grouper[S State] struct {
	newState func() S
	table    Table
	workers  []scratch
	// Shards may use a sixth of the memory, since what grows on the heap can leave twice as much behind.
	// Partitions get half. At the end, merging and ranking take a quarter each in place of the shards.
	memory  int64
	out     partitions
	sorter  *extsort.Sorter
	entries *Entries

	mu     sync.Mutex
	shards []*Shard
}

// scratch belongs to one worker.
type scratch struct{ everyRow, bounds []uint32 }

// New returns a grouper with no groups. It calls newState for each table that it makes. It must be closed.
func New[S State](options Options, newState func() S) (*Grouper[S], error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	workers := cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	if options.Memory == 0 {
		options.Memory = FreeMemory()
	}
	if options.Table == nil {
		options.Table = newHybridTable
	}
	// A cap is not a demand: one above what the machine has must work too.
	g := &Grouper[S]{newState: newState, workers: make([]scratch, workers), memory: int64(slab.Most(int(options.Memory)))}
	g.out = partitions{dir: &spill.Dir{Path: options.TempDir}, memory: g.memory / 2, parts: partition.MaxParts, writers: make([]*writer, workers)}
	g.table = options.Table(workers, func(numbering Numbering, sharing int) *Shard {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.shards = append(g.shards, g.newShard(numbering, g.memory/6/int64(sharing)))
		return g.shards[len(g.shards)-1]
	})
	return g, nil
}

func (g *Grouper[S]) newShard(numbering Numbering, limit int64) *Shard {
	return &Shard{numbering: numbering, state: g.newState(), limit: int(min(limit, maxShard)), out: &g.out}
}

// A Batch is some rows to add.
type Batch[S State] struct {
	// Keys holds the keys of Len rows.
	Keys Fields
	Len  int
	// Only, if not nil, lists the rows that take part, in ascending order.
	Only []uint32
	// Update enters rows in the state: rows[i] belongs to the group ids[i].
	// It may be called several times, each with other rows, and with any state.
	Update func(state S, rows, ids []uint32)
	// Reject, if set, is given the rows whose key is not UTF-8. They join no group.
	Reject func(row int)
}

// Add enters a batch of rows. Calls may overlap if their workers differ.
func (g *Grouper[S]) Add(worker int, b Batch[S]) error {
	w := &g.workers[worker]
	for len(w.everyRow) < b.Len {
		w.everyRow = append(w.everyRow, uint32(len(w.everyRow)))
	}
	rows := Rows{Keys: b.Keys, Numbers: w.everyRow[:b.Len], reject: b.Reject}
	if b.Only != nil && len(b.Only) < b.Len {
		rows.Keys, rows.Numbers = selectRows(b.Keys, b.Only, &w.bounds), b.Only
	}
	if len(rows.Numbers) == 0 {
		return nil
	}
	update := b.Update
	rows.update = func(state State, rows, ids []uint32) { update(state.(S), rows, ids) }
	return g.table.Add(worker, rows)
}

// TempBytes returns the most bytes that temporary files have held at once.
func (g *Grouper[S]) TempBytes() int64 { return g.out.dir.Peak() }

// Close frees the memory and the temporary files. It may be called twice.
func (g *Grouper[S]) Close() {
	g.out.close()
	if g.entries != nil {
		g.entries.close()
	}
	if g.sorter != nil {
		g.sorter.Close()
	}
	g.sorter = nil
}
