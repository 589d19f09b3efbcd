package spawn

import (
	"context"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/procmem"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Looking takes CPU from the command, so the looks start close together, for
// the sake of short commands, and then thin out.
const (
	firstLook = time.Millisecond
	lookEvery = 20 * time.Millisecond
	// The temporary folder may hold thousands of files.
	looksPerDiskLook = 16
)

// supervise tracks the peaks of a running command until it has ended, and ends
// it if it passes a limit or ctx is done.
func (c Command) supervise(ctx context.Context, g *group, pid int, ended <-chan struct{}) (exit Exit) {
	var deadline <-chan time.Time
	if c.Timeout > 0 {
		deadline = time.After(c.Timeout)
	}
	for pause, looks := firstLook, 1; ; pause, looks = min(2*pause, lookEvery), looks+1 {
		select {
		case <-ended:
			return exit
		case <-ctx.Done():
			stop(g, ended)
			return exit
		case <-deadline:
			exit.Stopped = record.TimedOut
			stop(g, ended)
			return exit
		case <-time.After(pause):
		}
		s := &exit.Sample
		pids := []int{pid}
		if !c.Alone {
			pids = procmem.Tree(pid)
			g.follow(pids)
		}
		now := procmem.Sum(pids)
		s.PeakRSS, s.PeakAnon, s.PeakMapped = max(s.PeakRSS, now.Peak), max(s.PeakAnon, now.Anon), max(s.PeakMapped, now.Mapped)
		if c.TempDir != "" && looks%looksPerDiskLook == 0 {
			s.TempDisk = max(s.TempDisk, Size(c.TempDir))
		}
		if c.MaxResident > 0 && s.PeakRSS > c.MaxResident || c.MaxAnon > 0 && s.PeakAnon > c.MaxAnon {
			exit.Stopped = record.OverMemory
			g.kill()
			return exit
		}
		// Standard output is one file, which is cheap to look at every time.
		if c.MaxOutput > 0 && (c.Stdout != "" || looks%looksPerDiskLook == 0) && Size(c.Output)+Size(c.Stderr) > c.MaxOutput {
			exit.Stopped = record.Wrong
			g.kill()
			return exit
		}
	}
}

// stop asks first, so that a command can undo what it began in a database.
func stop(g *group, ended <-chan struct{}) {
	g.terminate()
	select {
	case <-ended:
	case <-time.After(grace):
		g.kill()
	}
}

// Size adds up the sizes of a file, or of a folder's files.
func Size(dir string) (size int64) {
	// Files come and go during the walk, so errors are expected and skipped.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
