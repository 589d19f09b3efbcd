// Package machine describes the computer that a run is measured on, and notices what disturbs it.
//
// Its functions return no errors: a fact that the system withholds is left empty.
package machine

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/bulkbench/bulkbench/harness/record"
)

// Describe returns the facts of this machine, with the file system that holds dir.
func Describe(ctx context.Context, dir string) record.Machine {
	m := record.Machine{
		Cores: runtime.GOMAXPROCS(0), OS: runtime.GOOS, Arch: runtime.GOARCH,
		FileSystem: fileSystem(dir), Go: runtime.Version(), Commit: Commit(ctx),
	}
	if cpus, _ := cpu.Info(); len(cpus) > 0 {
		m.CPU = cpus[0].ModelName
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		m.Memory = int64(memory.Total)
	}
	m.Kernel, _ = host.KernelVersion()
	return m
}

// fileSystem returns the type of the deepest mount above dir.
func fileSystem(dir string) (kind string) {
	const separator = string(filepath.Separator)
	dir, _ = filepath.EvalSymlinks(dir)
	mounts, _ := disk.Partitions(true)
	deepest := 0
	for _, mount := range mounts {
		point := strings.TrimSuffix(mount.Mountpoint, separator) + separator
		if strings.HasPrefix(dir+separator, point) && len(point) >= deepest {
			kind, deepest = mount.Fstype, len(point)
		}
	}
	return kind
}

// FreeDisk returns the bytes that can still be written under dir.
func FreeDisk(dir string) (free int64, known bool) {
	usage, err := disk.Usage(dir)
	if err != nil {
		return 0, false
	}
	return int64(usage.Free), true
}

// AvailableMemory returns the bytes that programs can take before the system must swap, or their container is full.
func AvailableMemory() int64 {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return 0
	}
	return withinLimits(os.DirFS("/"), int64(memory.Available))
}
