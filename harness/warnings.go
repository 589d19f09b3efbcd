package harness

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/internal/pagecache"
	"github.com/bulkbench/bulkbench/harness/record"
)

const quietRemedy = "close other programs, or use a quieter machine, and run again"

// busy reports whether others' use of so many cores is enough to move the figures.
func busy(cores float64) bool { return cores > max(0.4, 0.1*float64(runtime.NumCPU())) }

// warn records a warning, unless one with the same remedy stands for the same task.
func (r *runner) warn(w record.Warning) {
	if !slices.ContainsFunc(r.run.Warnings, func(old record.Warning) bool { return old.Task == w.Task && old.Remedy == w.Remedy }) {
		r.run.Warnings = append(r.run.Warnings, w)
	}
}

func (r *caseRun) warnf(remedy, format string, args ...any) {
	r.warn(record.Warning{Task: r.task.Name, Case: r.label(), Cause: fmt.Sprintf(format, args...), Remedy: remedy})
}

func (r *runner) checkMachine() {
	if cores := machine.BusyCores(); busy(cores) {
		r.warn(record.Warning{Cause: fmt.Sprintf("the machine was busy at the start: %.1f cores were in use", cores), Remedy: quietRemedy})
	}
	if quota := machine.Quota(os.DirFS("/")); quota > 0 && quota < float64(runtime.NumCPU()) {
		r.warn(record.Warning{
			Cause:  fmt.Sprintf("a CPU quota allows %.1f of the %d cores, so parallel contenders may be paused in mid-run", quota, runtime.NumCPU()),
			Remedy: "lift the quota, or limit the container to whole cores with a cpuset",
		})
	}
}

// watchLoad returns a function that warns if other programs have been busy in the meantime.
func (r *caseRun) watchLoad() (check func()) {
	start := time.Now()
	before, known := machine.ForeignCPU()
	return func() {
		after, _ := machine.ForeignCPU()
		// The kernel counts in hundredths of a second, too coarse for a short case.
		if elapsed := time.Since(start); known && elapsed > time.Second {
			if cores := float64(after-before) / float64(elapsed); busy(cores) {
				r.warnf(quietRemedy, "the machine was busy: other programs took %.1f cores", cores)
			}
		}
	}
}

// checkCache warns if the page cache was not as the case asked.
func (r *caseRun) checkCache() {
	least, most := 1.0, 0.0
	for _, e := range r.contenders {
		for _, s := range e.Samples {
			if e.dataset.files.Bytes > 0 {
				least, most = min(least, s.Cached), max(most, s.Cached)
			}
		}
	}
	switch {
	case !pagecache.CanEvict:
	case r.Params.Cold && most > 0.1:
		r.warnf("keep the input on a disk rather than in tmpfs, owned by you and mapped by no other program",
			"a cold run stayed warm: %.0f%% of the input was still cached", 100*most)
	case !r.Params.Cold && least < 0.9:
		r.warnf("use a smaller input, free some memory, or measure the disk on purpose with --cache cold",
			"the input of %s did not stay in the page cache: a hot run began with only %.0f%% of it cached",
			humanize.Bytes(uint64(r.recorded.Input.Bytes)), 100*least)
	}
}
