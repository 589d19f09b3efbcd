//go:build !purego

package inflate

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// assemblyLoop returns nil if this processor cannot run it.
func assemblyLoop() fastLoop {
	if x := &cpu.X86; !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 {
		return nil
	}
	return func(t *tables, in []byte, position int, out []byte, written int) (int, int) {
		return loopAVX2((*byte)(unsafe.Pointer(t)), in[:len(in)-inputMargin], position, out[:len(out)-outputMargin], written)
	}
}
