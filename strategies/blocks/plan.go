package blocks

import (
	"cmp"
	"runtime"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/option"
)

const (
	// DefaultBlockSize is large enough to hide the hand-off between workers,
	// and small enough to stay in cache from framing to parsing.
	DefaultBlockSize = 512 << 10
	// MaxBlockSize keeps offsets within a block to 32 bits.
	MaxBlockSize = 1 << 30
	// MaxWorkers is far above any number of cores, and bounds what is set aside for each worker.
	MaxWorkers = 4096
)

// Read is the axis of how a file's bytes get into memory. A pipe, and a file
// that must be decompressed or decoded, can only be read the bufio way.
var Read = axis.Of[Reader]{Name: "read", Values: []axis.Value[Reader]{
	{Name: "bufio", Impl: readStream},
	{Name: "pread", Impl: readAtOffsets},
	{Name: "mmap", Impl: readMapped},
	{Name: "direct", Impl: readDirect, Unavailable: directUnavailable},
	{Name: "auto", Impl: nil}, // as in the zero plan
}}

// FanOut is the axis of how jobs reach the workers.
var FanOut = axis.Of[Runner]{Name: "fanout", Values: []axis.Value[Runner]{
	{Name: "serial", Impl: runSerial},
	{Name: "channel", Impl: runChannel},
	{Name: "errgroup", Impl: runErrgroup},
}}

// Plan says how to scan an input. The zero value is the fastest plan.
type Plan struct {
	// Read defaults to auto, and FanOut to errgroup.
	Read   Reader
	FanOut Runner
	// Inflate is for [Source.Inflate]. Nil is the fastest.
	Inflate *Inflater
	// Workers bounds the worker numbers that a scan passes out. It defaults to one per core.
	Workers int
	// BlockSize defaults to [DefaultBlockSize].
	BlockSize int
	// MaxOpen, if not zero, is the most files that [List.Each] reads side by side.
	MaxOpen int
	// Unmapped has read=auto take cached files with pread, which keeps them out of the resident size.
	Unmapped bool

	// Guess, if set, stands in for the scan's [Framer] on the bulk of each chunk. It runs on the
	// worker that will get the chunk's block, which may so reuse its work, but the start is only a guess.
	Guess func(worker int, data []byte) (length, lines int)
	// MaxRecord, if not zero, is a lower limit than the package's.
	MaxRecord int
	// Shorten, if set, may drop what a task has no use for from a line that is
	// longer than a block and not yet at its end, so that it never meets the limit.
	Shorten func(unfinished []byte) []byte
	// Advance, if set, sees the blocks in order, and returns the [Block.State] of the next. The first has nil.
	Advance func(state any, data []byte) any

	lane   *lane
	direct *directOutcome
}

// NewPlan returns the plan for a choice on the [Read] and [FanOut] axes, and perhaps on [Inflate].
// Zero workers means one per core, and a zero block size [DefaultBlockSize].
func NewPlan(choice axis.Choice, workers, blockSize int) (Plan, error) {
	if err := (Plan{Workers: workers, BlockSize: blockSize}).Validate(); err != nil {
		return Plan{}, err
	}
	plan := Plan{Read: Read.Pick(choice), FanOut: FanOut.Pick(choice), Workers: Workers(choice, workers), BlockSize: blockSize}
	if choice[Inflate.Name] != "" {
		plan.Inflate = Inflate.Pick(choice)
	}
	return plan.WithDefaults(), nil
}

// Validate reports counts that are out of range.
func (p Plan) Validate() error {
	return cmp.Or(option.AtMost("Workers", p.Workers, MaxWorkers), option.AtMost("BlockSize", p.BlockSize, MaxBlockSize))
}

// WithDefaults returns the plan with its zero fields filled in, for a caller that keeps state for each worker.
func (p Plan) WithDefaults() Plan {
	if p.direct == nil {
		p.direct = new(directOutcome)
	}
	if p.FanOut == nil {
		p.FanOut = runErrgroup
	}
	if p.Workers == 0 {
		p.Workers = runtime.GOMAXPROCS(0)
	}
	p.BlockSize = cmp.Or(p.BlockSize, DefaultBlockSize)
	return p
}

// FirstWorker returns the lowest worker number that a scan passes out. It is zero unless [List.Each] made the plan.
func (p Plan) FirstWorker() int {
	if p.lane == nil {
		return 0
	}
	return p.lane.firstWorker
}

// Workers returns how many workers a choice on the [FanOut] axis uses when
// asked for n. Less than one asks for one per core.
func Workers(choice axis.Choice, n int) int {
	switch {
	case choice[FanOut.Name] == "serial":
		return 1
	case n < 1:
		return runtime.GOMAXPROCS(0)
	}
	return n
}
