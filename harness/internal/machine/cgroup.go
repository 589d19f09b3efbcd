package machine

import (
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A cgroup is the folder of one control group, of either version.
type cgroup struct {
	root fs.FS
	dir  string
}

// read returns a file's text, or nothing if the group has no such file.
func (g cgroup) read(name string) string {
	text, _ := fs.ReadFile(g.root, path.Join(g.dir, name))
	return strings.TrimSpace(string(text))
}

// cgroups yields this process's groups and all above them: a parent's limit
// binds too, and a container sees its own group as the root.
func cgroups(root fs.FS) iter.Seq[cgroup] {
	return func(yield func(cgroup) bool) {
		own, _ := fs.ReadFile(root, "proc/self/cgroup")
		for line := range strings.Lines(string(own)) {
			parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
			if len(parts) < 3 {
				continue
			}
			for group := path.Join("/", parts[2]); ; group = path.Dir(group) {
				if !yield(cgroup{root, path.Join("sys/fs/cgroup", parts[1], group)}) {
					return
				}
				if group == "/" {
					break
				}
			}
		}
	}
}

// Quota returns how many cores' worth of time the process's control groups allow, or 0 if they set no limit.
// The files are read from root, which is the file system's root outside tests.
func Quota(root fs.FS) (cores float64) {
	for g := range cgroups(root) {
		var quota, period float64
		_, err := fmt.Sscan(g.read("cpu.max")+" "+g.read("cpu.cfs_quota_us")+" "+g.read("cpu.cfs_period_us"), &quota, &period)
		if err == nil && quota > 0 && (cores == 0 || quota/period < cores) {
			cores = quota / period
		}
	}
	return cores
}

// withinLimits cuts free down to what the process's control groups still allow.
// Their page cache counts as free, since the kernel drops it before it kills.
func withinLimits(root fs.FS, free int64) int64 {
	for g := range cgroups(root) {
		room, err := strconv.ParseInt(g.read("memory.max")+g.read("memory.limit_in_bytes"), 10, 64)
		if err != nil {
			continue
		}
		stat := g.read("memory.stat")
		held := []string{"anon", "shmem"}
		if strings.Contains(stat, "total_rss ") {
			held = []string{"total_rss", "total_shmem"} // Version 1 counts the groups below only in these.
		}
		for line := range strings.Lines(stat) {
			if name, number, _ := strings.Cut(strings.TrimSpace(line), " "); slices.Contains(held, name) {
				bytes, _ := strconv.ParseInt(number, 10, 64)
				room -= bytes
			}
		}
		free = min(free, max(room, 0))
	}
	return free
}
