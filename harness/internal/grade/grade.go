// Package grade runs a student's program on a level's input, and cuts an input that fails down to the smallest one.
package grade

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/internal/procmem"
	"github.com/bulkbench/bulkbench/harness/internal/spawn"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Grader grades one program.
type Grader struct {
	// Bench is this program's path, and Task the one whose Exercise is set.
	Bench   string
	Task    harness.Task
	Program harness.Command
	// Dir is a folder to work in, which is emptied for each run.
	Dir string
	// Timeout limits one run of the program.
	Timeout time.Duration
}

// Failure is an input on which the program went wrong.
type Failure struct {
	Cause string
	// Input is nil if the level's whole input is needed to show it, as for a cap on memory.
	Input            []byte
	Expected, Actual []byte
}

// ErrNoCap says that this system cannot hold a program to a level's cap on memory.
var ErrNoCap = errors.New("only Linux tells how much of a program's memory is its own")

// shrinkTime bounds the search for a smaller input.
const shrinkTime = 10 * time.Second

// Grade returns nil if the program passes the level.
func (g Grader) Grade(ctx context.Context, level harness.Level) (*Failure, error) {
	if level.Memory > 0 && !procmem.TellsAnon {
		return nil, ErrNoCap
	}
	rows := level.Rows()
	smallest, err := g.try(ctx, level, rows)
	if smallest == nil || smallest.Input == nil || err != nil {
		return smallest, err
	}
	shrink(rows, func(fewer []string) bool {
		if err != nil {
			return false
		}
		var failure *Failure
		if failure, err = g.try(ctx, level, fewer); failure == nil || failure.Input == nil {
			return false
		}
		smallest = failure
		return true
	})
	return smallest, err
}

// shrink takes out runs of rows, ever shorter ones, for as long as the rest still fails.
func shrink(rows []string, fails func([]string) bool) {
	deadline := time.Now().Add(shrinkTime)
	for size := (len(rows) + 1) / 2; size > 0; size /= 2 {
		for end := len(rows); end > 0 && time.Now().Before(deadline); end -= size {
			fewer := slices.Concat(rows[:max(end-size, 0)], rows[end:])
			if len(fewer) > 0 && fails(fewer) {
				rows = fewer
			}
		}
	}
}

func (g Grader) try(ctx context.Context, level harness.Level, rows []string) (*Failure, error) {
	if err := errors.Join(os.RemoveAll(g.Dir), os.Mkdir(g.Dir, 0o777)); err != nil {
		return nil, err
	}
	input := filepath.Join(g.Dir, "input")
	text := []byte(strings.Join(rows, "\n"))
	if !level.Unended {
		text = append(text, '\n')
	}
	header := level.Header
	if header != "" {
		header += "\n"
	}
	if err := writeRepeated(input, header, text, level.Memory*3/2); err != nil {
		return nil, err
	}
	expected, err := g.expect(ctx, input)
	if err != nil {
		return nil, err
	}
	exit, actual, said, err := g.run(ctx, input, level.Memory, len(expected))
	failure := &Failure{Input: append([]byte(header), text...), Expected: expected, Actual: actual}
	if level.Memory > 0 {
		failure.Input = nil
	}
	switch {
	case err != nil:
		return nil, err
	case exit.Stopped == record.OverMemory && level.Memory > 0:
		return &Failure{Cause: "it used more than " + humanize.Bytes(uint64(level.Memory)) + " of memory"}, nil
	case exit.Stopped == record.OverMemory:
		return &Failure{Cause: "it used all the memory that was free"}, nil
	case exit.Stopped == record.TimedOut:
		return &Failure{Cause: fmt.Sprint("it did not end within ", g.Timeout)}, nil
	case exit.Stopped != "":
		return &Failure{Cause: "it printed far more than the answer"}, nil
	case exit.Failure != "":
		failure.Cause = strings.TrimSuffix(exit.Failure+": "+said, ": ")
	default:
		difference := g.Task.Exercise.Agrees(actual, expected)
		if difference == nil {
			return nil, nil
		}
		failure.Cause = difference.Error()
	}
	return failure, nil
}

// writeRepeated writes the header and text once, and then text again until the file has at least so many bytes.
func writeRepeated(path, header string, text []byte, least int64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	_, _ = out.WriteString(header) // Flush returns the error.
	for range 1 + least/int64(len(text)) {
		_, _ = out.Write(text)
	}
	return errors.Join(out.Flush(), file.Close())
}

func (g Grader) expect(ctx context.Context, input string) ([]byte, error) {
	output := filepath.Join(g.Dir, "expected")
	exit, err := spawn.Run(ctx, spawn.Command{
		Args: slices.Concat([]string{g.Bench, "do", g.Task.Name, input}, g.Task.Exercise.Args), Stdout: output, Alone: true,
	})
	if err == nil && exit.Failure != "" {
		err = fmt.Errorf("'bench do %s' gave no expected output: %s", g.Task.Name, exit.Failure)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

// run returns how the program ended, what it printed, and the first line of its standard error.
func (g Grader) run(ctx context.Context, input string, memory int64, expectedSize int) (exit spawn.Exit, actual []byte, said string, err error) {
	output, stderr := filepath.Join(g.Dir, "output"), filepath.Join(g.Dir, "stderr")
	args, writesOutput := g.Program.Args(input, output)
	command := spawn.Command{
		Args: args, Stderr: stderr, Output: output, Timeout: g.Timeout,
		MaxAnon: cmp.Or(memory, machine.AvailableMemory()/10*9), MaxOutput: 10*int64(expectedSize) + 16<<20,
	}
	if !writesOutput {
		command.Stdout = output
	}
	if exit, err = spawn.Run(ctx, command); err != nil {
		return exit, nil, "", err
	}
	actual, _ = os.ReadFile(output) // A program that wrote nothing then differs from the answer.
	errorText, _ := os.ReadFile(stderr)
	first, _, _ := bytes.Cut(bytes.TrimSpace(errorText), []byte("\n"))
	return exit, actual, string(first[:min(len(first), 200)]), nil
}
