package procmem

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// TellsAnon says whether the system tells anonymous memory from mapped files.
const TellsAnon = true

// Of returns the usage of one process, or zero if it has gone.
func Of(pid int) Usage {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	field := func(name string) int64 {
		_, rest, _ := strings.Cut(string(status), "\n"+name+":")
		number, _, _ := strings.Cut(rest, "kB")
		kibibytes, _ := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
		return kibibytes << 10
	}
	return Usage{
		Resident: field("VmRSS"),
		Anon:     field("RssAnon"),
		Mapped:   field("RssFile") + field("RssShmem"),
		Peak:     field("VmHWM"),
	}
}

// BytesRead returns how much read calls have copied into this process.
func BytesRead() (n int64) {
	text, _ := os.ReadFile("/proc/self/io")
	_, _ = fmt.Sscanf(string(text), "rchar: %d", &n) // Some kernels do not count it.
	return n
}

// children asks each thread, since Linux lists a child under the thread that started it.
func children(pid int) []int {
	var pids []int
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for text := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(text); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}
