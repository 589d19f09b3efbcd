package topip

import (
	"errors"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/option"
)

const (
	// codeSize is room for the pages of a program's own file, and runtimeSize for what Go needs to run it.
	codeSize    = 26 << 20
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

const memoryOption option.Name = "Memory"

// A budget divides the memory cap into shares.
type budget struct {
	total   int64
	workers int
	// ranks is how many addresses the ranking has room for.
	ranks int
	// reading is for decompressors, direct reads and long records.
	reading int64
	// counting is all the rest, for the value of the count axis.
	counting int64
}

// usefulWorkers leaves out workers beyond the cores, unless each has enough text to repay the tables that it sets up.
func usefulWorkers(plan blocks.Plan, text int64) int {
	const leastBlocks = 64
	return int(min(int64(plan.Workers), max(int64(runtime.GOMAXPROCS(0)), text/leastBlocks/int64(plan.BlockSize))))
}

// directSize is the most that read=direct holds of a file: the reads in flight, and one for each block in a worker's hands.
func directSize(workers int) int64 { return min(6+2*int64(workers), 33) * 2 << 20 }

// divide settles the shares, and takes fewer workers than the plan if it must.
func divide(o Options, choice axis.Choice, plan blocks.Plan) (budget, error) {
	// A cap is not a demand: one above what the machine has must work too.
	b := budget{total: max(int64(slab.Most(int(o.Memory))), LeastMemory)}
	left := b.total
	if o.WholeProcess {
		left -= codeSize + runtimeSize
	}
	b.ranks = int(min(int64(o.K), left/5/tallySize))
	if b.reading = max(left/6, leastDecoder); choice[blocks.Read.Name] == "direct" {
		b.reading = max(b.reading, directSize(plan.Workers))
	}
	left -= int64(b.ranks)*tallySize + b.reading

	// A block may be queued, being parsed, and copied to join the line before it.
	perWorker := workerSize + 3*int64(plan.BlockSize)
	if choice[blocks.Read.Name] == "mmap" {
		// Pages are unmapped up to three steps behind the scan, and a step grows with the block.
		perWorker += 3 * min(max(8*int64(plan.BlockSize), 2<<20), 8<<20)
	}
	b.workers = int(min(int64(plan.Workers), mostWorkers, left/(perWorker+leastCounting)))
	if b.workers == 0 {
		return b, option.Errorf("%w: blocks of %s do not fit; lower %v or raise %v", ErrMemory, humanize.Bytes(uint64(plan.BlockSize)), option.Name("BlockSize"), memoryOption)
	}
	b.counting = left - int64(b.workers)*perWorker
	return b, nil
}

// limitReading shares the memory for reading among the files that are open at once. Only
// one core can decompress a file, so compressed ones are read side by side, as far as they fit.
func (b budget) limitReading(source *blocks.Source, plan *blocks.Plan, inputs *blocks.List) {
	compressed := 0
	for i := range inputs.Len() {
		if inputs.Compressed(i) {
			compressed++
		}
	}
	plan.MaxOpen = max(min(inputs.Len(), b.workers, int(b.reading/leastDecoder)), 1)
	source.MaxWindow = b.reading/int64(max(min(compressed, plan.MaxOpen), 1)) - decoderSize
	// Each worker may hold a record, and in each file one more is being put together.
	plan.MaxRecord = int(min(b.reading/int64(b.workers+3*plan.MaxOpen), blocks.MaxRecord))
}

// explainLimit adds the remedy to the errors that limitReading causes.
func explainLimit(err error, plan blocks.Plan) error {
	switch {
	case errors.Is(err, blocks.ErrWindow):
		return option.Errorf("%w: %w; raise %v, or decompress it into a pipe", ErrMemory, err, memoryOption)
	case errors.Is(err, blocks.ErrTooLong) && plan.MaxRecord < blocks.MaxRecord:
		return option.Errorf("%w; if it really is that long, raise %v", err, memoryOption)
	}
	return err
}

// limitHeap makes the garbage collector keep to what the slabs leave, until the job's release.
func (j *job) limitHeap(countingOffHeap int64) {
	if j.WholeProcess {
		before := debug.SetMemoryLimit(-1)
		debug.SetMemoryLimit(min(j.budget.total-codeSize-int64(j.budget.ranks)*tallySize-countingOffHeap, before))
		j.onRelease(func() { debug.SetMemoryLimit(before) })
	}
}

// A meter keeps Go maps within a limit. They cannot say how large they are, so it goes by their entries.
type meter struct {
	limit int64
	used  atomic.Int64
}

// charge notes that the maps have grown.
func (m *meter) charge(bytes int) error {
	if bytes > 0 && m.used.Add(int64(bytes)) > m.limit {
		return option.Errorf("%w: this strategy keeps every distinct address in memory, and they need more than the %s left for them; "+
			"raise %v, or use the default strategy, which spills to disk", ErrMemory, humanize.Bytes(uint64(m.limit)), memoryOption)
	}
	return nil
}

// entryCost is the most that an entry takes in a map whose key and value come to size
// bytes. A map that has just grown is 7/16 full, and its old tables are not yet collected.
func entryCost(size uintptr) int { return 3 * (int(size) + 1) }
