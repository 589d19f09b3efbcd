//go:build !linux

package procmem

import "github.com/shirou/gopsutil/v4/process"

// TellsAnon says whether the system tells anonymous memory from mapped files.
const TellsAnon = false

// Of returns the usage of one process, or zero if it has gone.
func Of(pid int) Usage {
	info, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	if err != nil {
		return Usage{}
	}
	return Usage{Resident: int64(info.RSS), Peak: int64(info.RSS)}
}

// BytesRead returns zero, since only Linux tells it.
func BytesRead() int64 { return 0 }

func children(pid int) []int {
	var pids []int
	found, _ := (&process.Process{Pid: int32(pid)}).Children()
	for _, child := range found {
		pids = append(pids, int(child.Pid))
	}
	return pids
}
