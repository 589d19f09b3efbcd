// read=auto: direct reads for a large file that is mostly not cached, since the disk then
// sets the pace. Any other is read from the cache. Looking costs a few system calls.

package blocks

import (
	"maps"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

const (
	// leastDirect is the size below which read=direct has nothing to read ahead, and uses pread.
	leastDirect = 1 << 20
	// leastAutoDirect is the size below which read=auto leaves a file to the cache, where it does no harm and speeds up the next run.
	leastAutoDirect = 64 << 20
)

// directOutcome records for all the scans of a plan whether any read directly, and whether any was refused.
type directOutcome struct{ used, refused atomic.Bool }

func readDirect(in *Input, chunkSize int) (Chunker, error) {
	if in.end-in.offset >= leastDirect {
		if chunks, ok := in.tryDirect(chunkSize); ok {
			return chunks, nil
		}
	}
	return readAtOffsets(in, chunkSize)
}

func (in *Input) tryDirect(chunkSize int) (_ Chunker, ok bool) {
	chunks, ok := openDirect(in, chunkSize)
	if ok {
		in.direct.used.Store(true)
	} else {
		in.direct.refused.Store(true)
	}
	return chunks, ok
}

func (p Plan) readAuto(in *Input, chunkSize int) (Chunker, error) {
	if in.end-in.offset >= leastAutoDirect && mostlyUncached(in) {
		if chunks, ok := in.tryDirect(chunkSize); ok {
			return chunks, nil
		}
	}
	if p.Unmapped {
		return readAtOffsets(in, chunkSize)
	}
	return readMapped(in, chunkSize)
}

// Resolve returns the choice from which [NewPlan] made the plan, with the way in which its scans really read.
// That is direct if any file was so read.
func (p Plan) Resolve(choice axis.Choice) axis.Choice {
	resolved := maps.Clone(choice)
	switch read := choice[Read.Name]; {
	case p.direct.used.Load():
		resolved[Read.Name] = "direct"
	case read == "auto" && p.Unmapped, read == "direct" && p.direct.refused.Load():
		resolved[Read.Name] = "pread"
	case read == "auto":
		resolved[Read.Name] = "mmap"
	}
	return resolved
}
