package blocks

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/bulkbench/bulkbench/strategies/axis"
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
}}

// FanOut is the axis of how jobs reach the workers.
var FanOut = axis.Of[Runner]{Name: "fanout", Values: []axis.Value[Runner]{
	{Name: "serial", Impl: runSerial},
	{Name: "channel", Impl: runChannel},
	{Name: "errgroup", Impl: runErrgroup},
}}

// Plan says how to scan an input.
type Plan struct {
	Read   Reader
	FanOut Runner
	// Workers bounds the worker numbers that a scan passes out.
	Workers   int
	BlockSize int

	// Guess, if set, stands in for the scan's [Framer] on the bulk of each chunk. It runs on the
	// worker that will get the chunk's block, which may so reuse its work, but the start is only a guess.
	Guess func(worker int, data []byte) (length, lines int)
	// MaxRecord, if not zero, is a lower limit than the package's.
	MaxRecord int
	// Shorten, if set, may drop what a task has no use for from a line that is
	// longer than a block and not yet at its end, so that it never meets the limit.
	Shorten func(unfinished []byte) []byte
}

// NewPlan returns the plan for a choice on the [Read] and [FanOut] axes.
// Zero workers means one per core, and a zero block size [DefaultBlockSize].
func NewPlan(choice axis.Choice, workers, blockSize int) (Plan, error) {
	if blockSize < 0 || blockSize > MaxBlockSize {
		return Plan{}, fmt.Errorf("block size %d is not between 1 byte and 1 GiB; change --block-size", blockSize)
	}
	if workers > MaxWorkers {
		return Plan{}, fmt.Errorf("%d workers are more than the limit of %d; lower --workers", workers, MaxWorkers)
	}
	return Plan{
		Read:      Read.Pick(choice),
		FanOut:    FanOut.Pick(choice),
		Workers:   Workers(choice, workers),
		BlockSize: cmp.Or(blockSize, DefaultBlockSize),
	}, nil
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
