package machine

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/bulkbench/bulkbench/harness/internal/procmem"
)

// BusyCores watches the machine for a moment, and returns how many cores were in use.
func BusyCores() (cores float64) {
	percents, _ := cpu.Percent(200*time.Millisecond, true)
	for _, percent := range percents {
		cores += percent / 100
	}
	return cores
}

// ForeignCPU is a running total of the CPU time that went to programs which
// this one did not start, or to other virtual machines. It leaves out time in the
// kernel, where our own disk writes are carried out. Only Linux tells it.
func ForeignCPU() (total time.Duration, known bool) {
	times, _ := cpu.Times(false)
	own, known := userTicks(os.Getpid())
	if !known || len(times) == 0 {
		return 0, false
	}
	for _, pid := range procmem.Tree(os.Getpid())[1:] {
		ticks, _ := userTicks(pid)
		own += ticks
	}
	const ticksPerSecond = 100 // Linux fixes USER_HZ for programs.
	seconds := times[0].User + times[0].Nice + times[0].Steal - own/ticksPerSecond
	return time.Duration(seconds * float64(time.Second)), true
}

// userTicks is the user time of a process and of the children that it has waited for.
func userTicks(pid int) (ticks float64, known bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The fields are counted from the third, after the name, which may hold anything.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const utime, cutime = 14 - 3, 16 - 3
	if len(fields) <= cutime {
		return 0, false
	}
	own, _ := strconv.ParseFloat(fields[utime], 64)
	children, _ := strconv.ParseFloat(fields[cutime], 64)
	return own + children, true
}
