package spawn

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bulkbench/bulkbench/harness/record"
)

// openCounters readies the processor's counters for the next program that this goroutine
// starts, and for its children. Read must be called once that has ended, on the same goroutine.
func openCounters() (read func() *record.Counters, err error) {
	runtime.LockOSThread() // A child inherits the counters of the thread that starts it.
	var (
		counts record.Counters
		files  = map[*int64]*os.File{}
	)
	read = func() *record.Counters {
		defer runtime.UnlockOSThread()
		for count, file := range files {
			var value [8]byte
			_, _ = file.Read(value[:]) // A count that cannot be read stays zero, like all that is not measured.
			*count = int64(binary.NativeEndian.Uint64(value[:]))
			_ = file.Close()
		}
		return &counts
	}
	for count, event := range map[*int64]uint64{
		&counts.Instructions: unix.PERF_COUNT_HW_INSTRUCTIONS,
		&counts.Cycles:       unix.PERF_COUNT_HW_CPU_CYCLES,
		&counts.CacheMisses:  unix.PERF_COUNT_HW_CACHE_MISSES,
	} {
		attr := unix.PerfEventAttr{
			Type: unix.PERF_TYPE_HARDWARE, Config: event,
			// An ordinary user may count only what runs outside the kernel.
			Bits: unix.PerfBitDisabled | unix.PerfBitInherit | unix.PerfBitEnableOnExec | unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv,
		}
		attr.Size = uint32(unsafe.Sizeof(attr))
		const thisThread, anyCPU, noGroup = 0, -1, -1
		fd, err := unix.PerfEventOpen(&attr, thisThread, anyCPU, noGroup, unix.PERF_FLAG_FD_CLOEXEC)
		if err != nil {
			read()
			return nil, explainCounters(err)
		}
		files[count] = os.NewFile(uintptr(fd), "counter")
	}
	return read, nil
}

func explainCounters(err error) error {
	if os.IsPermission(err) {
		return fmt.Errorf("the kernel's perf_event_paranoid, or a container's rules, keep them from this user (%w)", err)
	}
	return fmt.Errorf("the kernel does not offer them, as in most virtual machines (%w)", err)
}
