package topip

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

const (
	// codeSize is room for the pages of a program's own file, and runtimeSize for what Go needs to run it.
	codeSize    = 22 << 20
	runtimeSize = 5 << 20
	// workerSize is a worker's heap, apart from blocks: a batch, hot addresses, a sketch, buffers for the disk.
	workerSize = 2 << 20
	// leastCounting is the least that each worker needs of the counting share.
	leastCounting = 5 << 20
	// leastDecoder is what a decompressor needs for any zstd level up to 19, and decoderSize the part of it that is not window.
	leastDecoder = 8<<20 + decoderSize
	decoderSize  = 3 << 20
	// mostWorkers keeps the spill files, of which each worker may have three, under the usual limit of 256 open files.
	mostWorkers = 64
)

// A budget divides the memory cap into shares.
type budget struct {
	total   int64
	workers int
	// ranks is how many addresses the ranking has room for.
	ranks int
	// reading is for decompressors and long records.
	reading int64
	// counting is all the rest, for the value of the count axis.
	counting int64
}

// usefulWorkers leaves out workers beyond the cores, unless each has enough text to repay the tables that it sets up.
func usefulWorkers(plan blocks.Plan, text int64) int {
	const leastBlocks = 64
	return int(min(int64(plan.Workers), max(int64(runtime.GOMAXPROCS(0)), text/leastBlocks/int64(plan.BlockSize))))
}

// divide settles the shares, and takes fewer workers than the plan if it must.
func divide(o Options, choice axis.Choice, plan blocks.Plan) (budget, error) {
	// A cap is not a demand: one above what the machine has must work too.
	b := budget{total: max(int64(slab.Most(int(o.Memory))), LeastMemory)}
	left := b.total
	if o.WholeProcess {
		left -= codeSize + runtimeSize
	}
	b.ranks = int(min(int64(o.K), left/5/tallySize))
	b.reading = max(left/6, leastDecoder)
	left -= int64(b.ranks)*tallySize + b.reading

	// A block may be queued, being parsed, and copied to join the line before it.
	perWorker := workerSize + 3*int64(plan.BlockSize)
	if choice[blocks.Read.Name] == "mmap" {
		// Pages are unmapped up to three steps behind the scan, and a step grows with the block.
		perWorker += 3 * min(max(8*int64(plan.BlockSize), 2<<20), 8<<20)
	}
	b.workers = int(min(int64(plan.Workers), mostWorkers, left/(perWorker+leastCounting)))
	if b.workers == 0 {
		return b, fmt.Errorf("%w: blocks of %s do not fit; lower --block-size or raise --memory", ErrMemory, humanize.Bytes(uint64(plan.BlockSize)))
	}
	b.counting = left - int64(b.workers)*perWorker
	return b, nil
}

// limitHeap makes the garbage collector keep to what the slabs leave. It returns a function that undoes that.
func (b budget) limitHeap(countingOffHeap bool) func() {
	limit := b.total - codeSize - int64(b.ranks)*tallySize
	if countingOffHeap {
		limit -= b.counting
	}
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, before))
	return func() { debug.SetMemoryLimit(before) }
}

// A meter keeps Go maps within a limit. They cannot say how large they are, so it goes by their entries.
type meter struct {
	limit int64
	used  atomic.Int64
}

// charge notes that the maps have grown.
func (m *meter) charge(bytes int) error {
	if bytes > 0 && m.used.Add(int64(bytes)) > m.limit {
		return fmt.Errorf("%w: this strategy keeps every distinct address in memory, and they need more than the %s left for them; "+
			"raise --memory, or use the default strategy, which spills to disk", ErrMemory, humanize.Bytes(uint64(m.limit)))
	}
	return nil
}

// entryCost is the most that an entry takes in a map whose key and value come to size
// bytes. A map that has just grown is 7/16 full, and its old tables are not yet collected.
func entryCost(size uintptr) int { return 3 * (int(size) + 1) }
