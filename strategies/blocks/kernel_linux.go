package blocks

import (
	"os"

	"golang.org/x/sys/unix"
)

// hugePage is the size of one on common systems.
const hugePage = 2 << 20

// dropBehind unmaps the pages that a scan has left behind once it is done with
// mapping[start:end]. That keeps the resident size flat, and spreads the
// teardown over the workers. A page that is still needed just faults back in.
func dropBehind(mapping []byte, start, end, chunkSize int) {
	// Each drop interrupts every core, so one serves several chunks.
	step := min(max(chunkSize/(256<<10), 1), 4) * hugePage
	from, to := max(start/step-1, 0)*step, (end/step-1)*step
	if from < to {
		_ = unix.Madvise(mapping[from:to], unix.MADV_DONTNEED) // only advice
	}
}

// widenPipe lets the writer of a pipe run ahead by 1 MiB, the most that Linux
// grants any user by default, instead of 64 KiB.
func widenPipe(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) }) // only a hint
	}
}
