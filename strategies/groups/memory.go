package groups

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// FreeMemory returns what a job may take by default: half of the memory that the
// machine has available, or that the process's limits allow if that is less.
func FreeMemory() int64 {
	free := int64(2 << 30)
	if machine, err := mem.VirtualMemory(); err == nil {
		free = int64(min(machine.Available, math.MaxInt))
	}
	return int64(slab.Most(int(min(free, cgroupLimit())))) / 2
}

// cgroupLimit returns the lowest memory limit of the process's control groups on Linux.
func cgroupLimit() int64 {
	lowest := int64(math.MaxInt64)
	memberships, _ := os.ReadFile("/proc/self/cgroup") // other systems have none
	for line := range strings.Lines(string(memberships)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		name, known := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for ; known; group = path.Dir(group) {
			text, _ := os.ReadFile(path.Join("/sys/fs/cgroup", controller, group, name))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				lowest = min(lowest, limit)
			}
			known = len(group) > 1
		}
	}
	return lowest
}
