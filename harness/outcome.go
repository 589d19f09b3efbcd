package harness

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/internal/child"
	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/internal/spawn"
	"github.com/bulkbench/bulkbench/harness/record"
)

// messagePrefix begins every message of `bench do`, but not that of a panic.
const messagePrefix = "bench: "

// usageStatus is the exit status of `bench do` for wrong usage.
const usageStatus = 2

const diskRemedy = "make room, or name another disk with --data-dir"

// DataError says that the simplest strategy refused the user's own data or
// settings. The run stops, since the rest would fail alike.
type DataError struct {
	Message string
	// Usage is true if the flags are at fault.
	Usage bool
}

func (e *DataError) Error() string { return e.Message }

// externalFault returns an error if a contender's failure is not its own doing. The run
// then stops with its row still open, for --resume to fill.
func (r *caseRun) externalFault(ctx context.Context, e *contender, outcome record.Outcome, exit spawn.Exit, message string) error {
	// On a full disk even the message may be lost. Another tool's appetite for disk is its own affair.
	const nearlyNone = 1 << 20
	free, known := machine.FreeDisk(r.Scratch)
	if e.ours && (known && free < nearlyNone || strings.Contains(message, syscall.ENOSPC.Error())) {
		return fmt.Errorf("the disk filled up while %s ran; %s", e.Name, diskRemedy)
	}
	for _, check := range r.env.checks {
		if err := check(ctx); err != nil {
			return err
		}
	}
	// If the first contender refuses something that the user gave, so will the rest.
	s := r.plan.selection
	message, orderly := strings.CutPrefix(message, messagePrefix)
	usage := exit.Status == usageStatus
	if outcome == record.Crashed && orderly && e.ours && e == r.contenders[0] && (s.OwnData() || usage && len(s.Sweep.changes()) > 0) {
		return &DataError{Message: message, Usage: usage}
	}
	return nil
}

// classifyExit says how a process ended, and why. Whether its output is right is still to be seen.
func classifyExit(c spawn.Command, exit spawn.Exit, stats child.Stats, message string) (record.Outcome, string) {
	size := func(n int64) string { return humanize.Bytes(uint64(n)) }
	switch peak := exit.Sample.PeakRSS; {
	case exit.Stopped == record.TimedOut:
		return record.TimedOut, fmt.Sprintf("stopped after %v; --timeout allows more", c.Timeout)
	case exit.Stopped == record.Wrong:
		return record.Wrong, fmt.Sprintf("stopped after it wrote %s, far more than the right answer", size(c.MaxOutput))
	case c.MaxResident > 0 && peak > c.MaxResident:
		return record.OverMemory, fmt.Sprintf("reached %s under a cap of %s", size(peak), size(c.MaxResident))
	case exit.Stopped == record.OverMemory:
		return record.OverMemory, fmt.Sprintf("stopped at %s of anonymous memory, where %s was allowed", size(exit.Sample.PeakAnon), size(c.MaxAnon))
	case exit.Failure == "":
		return record.OK, ""
	case stats.Declined != "":
		return stats.Declined, strings.TrimPrefix(message, messagePrefix)
	case ranOutOfMemory(message):
		return record.OverMemory, message
	case message == "":
		return record.Crashed, exit.Failure
	default:
		return record.Crashed, exit.Failure + ": " + message
	}
}

// ranOutOfMemory knows how DuckDB, Go, the C library, GNU tools, Python and Rust say so.
func ranOutOfMemory(message string) bool {
	phrases := []string{"out of memory", "cannot allocate memory", "memory exhausted", "memoryerror", "memory allocation of"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) })
}

// errorLine picks the line of a program's standard error that most likely says
// why it failed: the first that speaks of an error and is not one of our notes, or else the last.
func errorLine(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	const mostRead = 1 << 20
	text, _ := io.ReadAll(io.LimitReader(file, mostRead)) // Whatever was read will do.
	var message string
	for line := range strings.Lines(string(text)) {
		// Indented lines are stack frames and quoted code, and ours end with a pointer to --help.
		if unicode.IsSpace(rune(line[0])) || strings.HasPrefix(line, "See '") {
			continue
		}
		message = strings.Join(strings.FieldsFunc(line, unicode.IsControl), " ")
		lower := strings.ToLower(message)
		if strings.HasPrefix(lower, "panic") || strings.Contains(lower, "error") && !strings.HasPrefix(lower, messagePrefix) {
			break
		}
	}
	return message
}
