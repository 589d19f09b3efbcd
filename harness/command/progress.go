package command

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const redrawInterval = 100 * time.Millisecond

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// NewProgress returns a bar that counts up to total, and shows only on a terminal.
func NewProgress(w io.Writer, total int, what string) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(IsTerminal(w)),
		progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(redrawInterval),
		progressbar.OptionClearOnFinish(),
	)
}

// showProgress shows a bar of the input's bytes on a terminal, once the scan has taken a second. Stop clears it.
func (j *Job) showProgress() (stop func()) {
	if !IsTerminal(j.Stderr) {
		return func() {}
	}
	stopped := make(chan struct{})
	wait := func(d time.Duration) (running bool) {
		select {
		case <-stopped:
			return false
		case <-time.After(d):
			return true
		}
	}
	var drawing sync.WaitGroup
	drawing.Go(func() {
		if !wait(time.Second) {
			return
		}
		total, known := j.progress.Total()
		if !known {
			total = -1
		}
		bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(j.Stderr), progressbar.OptionSetDescription("reading"),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
		for running := true; running; running = wait(redrawInterval) {
			done := j.progress.Done()
			if known {
				done = min(done, total-1) // A full bar would vanish, though the task may still be sorting.
			}
			_ = bar.Set64(done)
		}
		_ = bar.Finish()
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}
