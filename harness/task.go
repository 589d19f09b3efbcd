// Package harness plans, runs, verifies and records benchmarks. It knows no
// task: each is described by a [Task], and every contender is a command that
// is timed in a fresh process.
package harness

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/axis"
)

// Task describes one job to the harness. Its functions that return cases only
// describe them: files and servers are made in [Case.Open].
type Task struct {
	// Name is the task's name in `bench do`, and Summary one line on its job.
	Name, Summary string
	Strategies    axis.Space

	// Do returns the task's command under `bench do`, with its help and its own flags, and what
	// runs it. The flags that all tasks share are added to it, and `bench run` takes its flags too.
	Do func() (*cobra.Command, command.Runner)
	// Generate, if set, returns the task's command under `bench gen` in the same way.
	Generate func() (*cobra.Command, command.Generator)
	// Commands lists any commands of its own that the task adds to `bench`.
	Commands []func() *cobra.Command
	// Lesson is the Markdown that `bench explain` prints. docs/adding-a-strategy.md gives its form.
	Lesson string
	// Lectures holds Markdown in the same form for `bench explain AXIS`, by the name of an axis that a case's question is about.
	Lectures map[string]string
	// Exercise, if set, lets `bench check` mark a program that does the job.
	Exercise *Exercise

	// Sweeps names the parameters that the task has beyond size, workers and
	// cache. Of these, "block-size", "batch-size" and "memory" are passed on as
	// flags of `bench do`; "keys" and "skew" are for Case.Open to use.
	Sweeps []string
	// SizeInRows says that Params.Size counts rows rather than bytes.
	SizeInRows bool

	// Cases lists what `bench all` times, the headline first.
	Cases func(Request) []Case
	// Shapes lists the corner cases of `bench all --shapes`. Unless a case
	// names strategies, only the default one meets the peers.
	Shapes func(Request) []Case
	// Own lists the cases for the user's own data: it is called in place of
	// Cases when the request has an input or flags.
	Own func(Request) ([]Case, error)

	// Naive does the job as a beginner would, for clean input. It runs in a fresh process, on the arguments in Workload.Naive.
	Naive func(args []string, stdout io.Writer) error
	// Ceiling does no more than read or copy the bytes. It runs in a fresh
	// process, on the arguments in Workload.Ceiling.
	Ceiling func(ctx context.Context, stdin io.Reader, workers int, args []string) error
}

// The names of the contenders that the harness adds itself.
const (
	CeilingName = "ceiling"
	NaiveName   = "naive"
	TwinName    = "twin"
)

// Scale says how large a run is.
type Scale string

// The scales, smallest first.
const (
	Smoke Scale = "smoke"
	Small Scale = "small"
	Full  Scale = "full"
)

// ByScale returns the value for scale s.
func ByScale[T any](s Scale, smoke, small, full T) T {
	switch s {
	case Smoke:
		return smoke
	case Full:
		return full
	default:
		return small
	}
}

// Request is what the user asked of a task.
type Request struct {
	Scale Scale
	// Inputs holds the absolute paths from --input.
	Inputs []string
	// Flags holds the flags of `bench do TASK` that were given to `bench run TASK`,
	// each as "--name=value", ready for Workload.Args.
	Flags []string
	// DB is the user's own database. It may hold a password, so hand it to
	// children in their environment only.
	DB string
}

// Params are a case's settings.
type Params = record.Params

// Case is one table: contenders on equal input with equal settings.
type Case struct {
	// Name says what kind of input it is, as in "wide" or "postgres-key".
	// Cases may share a name if their Params differ.
	Name   string
	Params Params
	// Side marks a small case that serves one lesson. It has no peers, and
	// `bench run` leaves it out once the user chooses strategies or parameters.
	Side bool
	// Strategies lists those to time, as `bench do --strategy` takes them.
	// Nil means the ladder and every one-axis change from the default.
	Strategies []string
	// Questions lists those that the case answers. Their strategies are patterns, and join the case's own.
	Questions []record.Question
	// Skip holds patterns of strategies that make no sense here, even under --matrix.
	Skip []string
	// Slices maps patterns of slow strategies, or names of slow peers, or "naive", to a smaller
	// Params.Size. Open is called again for that size, and the results are marked.
	Slices map[string]int64

	// Budget caps the time of the case's runs, with their resets and checks. Each contender
	// gets [record.LeastSamples] all the same, unless those alone would take longer.
	Budget time.Duration
	// Disk is the space needed besides the fixture's Params.Size bytes: outputs,
	// spill files and tables.
	Disk int64

	// Check, if set, refuses swept parameters that make no fixture, before anything is timed.
	Check func(p Params) error
	// Open makes the fixture and whatever else the case needs. An error that
	// wraps [ErrUnavailable] becomes the outcome of every row; any other stops the run.
	Open func(ctx context.Context, env *Env, p Params) (*Workload, error)

	// round is about how long it takes to run every contender once.
	round time.Duration
}
