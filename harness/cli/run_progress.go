package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/internal/machine"
)

// runProgress tells how a run is getting on: a line for each case and, on a terminal, a bar.
// It draws only when it is called, so it never takes CPU from a timing.
type runProgress struct {
	out   io.Writer
	disk  string
	start time.Time
	bar   *progressbar.ProgressBar
}

const barSteps = 1000

func newRunProgress(out io.Writer, diskNeeded int64, dataDir string) *runProgress {
	p := &runProgress{out: out, start: time.Now()}
	if diskNeeded > 0 {
		p.disk = " and " + humanize.Bytes(uint64(diskNeeded)) + " of disk"
		if free, known := machine.FreeDisk(dataDir); known {
			p.disk += " (" + humanize.Bytes(uint64(free)) + " is free)"
		}
	}
	if command.IsTerminal(out) {
		p.bar = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(10), progressbar.OptionUseANSICodes(true),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	return p
}

func (p *runProgress) Started(left time.Duration) {
	fmt.Fprintf(p.out, "bench: this run needs up to about %s%s\n", roughly(left), p.disk)
}

func (p *runProgress) Case(task, label string, left time.Duration) {
	p.close()
	fmt.Fprintf(p.out, "bench: %s %s (%s left)\n", task, label, roughly(left))
	p.Next("preparing", left)
}

func (p *runProgress) Next(contender string, left time.Duration) {
	if p.bar != nil {
		elapsed := time.Since(p.start)
		p.bar.Describe(fmt.Sprintf("%-36.36s %7s left", valuesOf(contender), roughly(left)))
		_ = p.bar.Set(int((barSteps - 1) * float64(elapsed) / float64(1+elapsed+left))) // A bar that cannot be drawn stops nothing.
	}
}

// close wipes the bar, so that other text can follow.
func (p *runProgress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// valuesOf shortens "read=mmap/parse=simd" to "mmap/simd".
func valuesOf(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = part[strings.IndexByte(part, '=')+1:]
	}
	return strings.Join(parts, "/")
}

func roughly(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", max(1, d.Seconds()))
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	default:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
}
