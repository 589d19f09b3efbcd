package groupscan

import (
	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/option"
)

const (
	// LeastMemory is the lowest cap that can be kept.
	LeastMemory = 64e6
	// processSize is room for a program's code and the Go runtime.
	processSize = 27 << 20
	// decoderSize is room for a decompressor at the usual levels.
	decoderSize = 11 << 20
)

// divideMemory returns the groups' share of a cap, and lowers the plan's workers if not all fit.
func divideMemory(limit int64, plan *blocks.Plan, inputs *blocks.List) (int64, error) {
	total := limit
	if total == 0 {
		total = max(groups.FreeMemory(), LeastMemory)
	}
	// A block may be queued, being parsed, and copied to join the row before it. Mapped pages are dropped up to three steps behind.
	block := int64(plan.BlockSize)
	perWorker := 2<<20 + 3*block + 3*min(max(8*block, 2<<20), 8<<20)
	for i := range inputs.Len() {
		if inputs.Compressed(i) {
			perWorker = 2<<20 + 3*block + decoderSize
			break
		}
	}
	fitting := (total - processSize) / (perWorker + groups.WorkerMemory)
	if fitting == 0 && limit != 0 {
		return 0, option.Errorf("%w: blocks of %s do not fit; lower %v or raise %v",
			groups.ErrMemory, humanize.Bytes(uint64(block)), option.Name("BlockSize"), option.Name("Memory"))
	}
	plan.Workers = int(min(int64(plan.Workers), max(fitting, 1)))
	return max(total-processSize-int64(plan.Workers)*perWorker, groups.WorkerMemory), nil
}
