// Package command holds what a task's `bench do` and `bench gen` commands are
// written with: the job that they are given, and the flag types that they share.
package command

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/signal"
	"syscall"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/s3"
)

// Runner does a task once, on the arguments that follow its name.
type Runner func(ctx context.Context, job *Job, args []string) error

// Generator describes the fixture that `bench gen` is to write. Its errors are wrong usage.
type Generator func(size datagen.Size, seed uint64) (datagen.Spec, error)

// Job is what a [Runner] is given, and what it reports back.
type Job struct {
	// Strategy, Workers and JSON hold the flags that all tasks share.
	Strategy string
	Workers  int
	JSON     bool

	Stdin io.Reader
	// Stdout takes the result alone. An interrupt ends a write to it.
	Stdout, Stderr io.Writer
	// Sharding is set if other processes take part in the job.
	Sharding *Sharding
	// Spell writes an option as its flag.
	Spell option.Speller

	// The runner sets the rest, for --stats.
	Rows, TempBytes int64
	// Resolved is the full name of the strategy that really ran.
	Resolved string
	// OverMemory says that the runner's error means the job outgrew its memory.
	OverMemory bool
	// Phases is set if the job ran on an engine.
	Phases *record.Phases

	notes     []string
	committed bool
	s3        *s3.Client
	progress  blocks.Progress
}

// Notef tells the user something that is not part of the result. It formats like [option.Messagef].
func (j *Job) Notef(format string, args ...any) { j.Notify(option.Messagef(format, args...)) }

// Notify shows a result's notices.
func (j *Job) Notify(notices ...option.Message) {
	for _, notice := range notices {
		note := Printable(notice.Spell(j.Spell))
		j.notes = append(j.notes, note)
		fmt.Fprintln(j.Stderr, "bench:", note)
	}
}

// Notes returns what the user has been told.
func (j *Job) Notes() []string { return j.notes }

// MarkCommitted says that the job's work is in place, such as rows in a table. From then on the exit status
// is 0, since a retry would do the work twice. An interrupt no longer hides the result, and an error is only a note.
func (j *Job) MarkCommitted() {
	j.committed = true
	if pipe, ok := j.Stdout.(pipeWriter); ok {
		j.Stdout = pipe.pipe
	}
	signal.Ignore(syscall.SIGPIPE)
}

// Committed reports whether [Job.MarkCommitted] was called.
func (j *Job) Committed() bool { return j.committed }

// PrintJSON prints the result on one line.
func (j *Job) PrintJSON(result any) error { return JSONEncoder(j.Stdout).Encode(result) }

// JSONEncoder returns an encoder that leaves <, > and & as they are.
func JSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
