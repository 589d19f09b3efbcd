package harness

import (
	"context"
	"errors"
	"strings"

	"github.com/bulkbench/bulkbench/harness/record"
)

// ErrUnavailable marks a case that this machine cannot run. The error's text
// should say how to install what is missing.
var ErrUnavailable = errors.New("unavailable")

// Output stands, in any argument of a command, for the path that its output
// must get: a file or folder that does not exist yet. A command that does not
// mention it has its standard output sent there.
const Output = "{output}"

// Stats stands for the path at which a peer on an engine may write {"phases": {"work": NANOSECONDS}}: its time without the engine's start-up.
const Stats = "{stats}"

// Workload is an open case.
//
// Every run starts in an empty folder, which is also its TMPDIR.
type Workload struct {
	// Inputs lists the files and folders whose cache state is set before each
	// run. The first is the {input} of a user's --cmd.
	Inputs []string
	// Bytes and Rows measure the input. If zero, they are taken from the size
	// of Inputs and from what the strategies report.
	Bytes, Rows int64
	// Fixture identifies generated input: its parameters and seed, but no path.
	Fixture string
	// Notes are recorded with the case: a server's version and settings, say.
	Notes      []string
	Projection *record.Projection

	// Args follow `bench do TASK`. The harness adds the strategy and the parameters.
	// If they mention [Output], syncing the output is timed for all contenders.
	Args []string
	// Env is added to every contender's environment, as "NAME=value".
	Env []string
	// EnvArgs stands for Env where advice shows the command, as in "--db=postgres://USER@HOST/DB". It is never run.
	EnvArgs []string
	// Pipe feeds Inputs[0] to every contender through a pipe on standard input.
	Pipe bool
	// OutputName is the last element of the output's path, where its extension matters.
	OutputName string
	// Naive holds the arguments of Task.Naive. Nil leaves it out, as for an input that is not clean.
	Naive []string
	// NaiveAnswer, if set, replaces Answer for its output.
	NaiveAnswer AnswerFunc
	// Ceiling holds the arguments of Task.Ceiling. Nil means Inputs, unless there are Ceilings.
	Ceiling []string
	// Ceilings holds the arguments for other plain ways of moving the bytes, since which is best
	// depends on the machine. Each becomes a row named "ceiling-" and its key.
	Ceilings map[string][]string
	// Peers lists the other tools, found or not.
	Peers []Peer

	// Reset, if set, is called before each run, outside the timing.
	Reset func(ctx context.Context) error
	// Answer reduces a run's output to the text that is compared. If nil, that
	// is the content of a file, or the names and checksums of a folder's files.
	Answer AnswerFunc
	// Want is the right answer. If nil, none is known, and the contenders must
	// agree with the simplest one that finishes.
	Want []byte
	// Close, if set, is called after the last run, also after an interrupt.
	Close func() error
}

// AnswerFunc reads what a run produced: the file or folder at output, or a
// table. An error makes the run's outcome "wrong".
type AnswerFunc func(ctx context.Context, output string) ([]byte, error)

// Peer is another project's tool, set to do the same job.
type Peer struct {
	Name, Version string
	// On, if set, names the engine that it runs on. It then takes part only in a run on that engine,
	// and the user's arguments for the engine follow its command.
	On string
	// Missing, if set, says why it cannot run and how to install it.
	Missing string
	// Command is the program and its arguments. No shell reads it.
	Command []string
	// Env is added to its environment, as "NAME=value".
	Env []string
	// Stdin is the path of a file to give it as standard input.
	Stdin string
	// Answer, if set, replaces Workload.Answer, for a tool that writes another format.
	Answer AnswerFunc
}

// ceilingArgs returns the arguments of Task.Ceiling for the row with that name.
func (w *Workload) ceilingArgs(name string) []string {
	switch way, named := strings.CutPrefix(name, CeilingName+"-"); {
	case named:
		return w.Ceilings[way]
	case w.Ceiling != nil:
		return w.Ceiling
	case w.Pipe:
		return []string{"-"}
	default:
		return w.Inputs
	}
}
