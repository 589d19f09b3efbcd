//go:build !purego

package inflate

import (
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// assemblyLoop returns nil if this processor cannot run it.
func assemblyLoop() fastLoop {
	if vector.Best().Tier < vector.TierAVX2 {
		return nil
	}
	return func(t *tables, in []byte, position int, out []byte, written int) (int, int) {
		return loopAVX2((*byte)(unsafe.Pointer(t)), in[:len(in)-inputMargin], position, out[:len(out)-outputMargin], written)
	}
}
