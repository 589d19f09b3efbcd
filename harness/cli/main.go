// Package cli is the bench command line, for any set of tasks. A program
// that calls [Main] gets `do`, `gen`, `run`, `all`, `race` and the reports.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// Main carries out the process's command line, and exits.
func Main(tasks ...harness.Task) {
	deferFirstCollection()
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // asking for it would undo nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), interrupts...) // Exiting is quicker than undoing it.
	os.Exit(Run(ctx, tasks, os.Stdin, os.Stdout, os.Stderr, os.Args[1:]))
}

// deferFirstCollection spares a small job the garbage collector, whose first threshold the libraries' start-up has nearly reached.
func deferFirstCollection() {
	usual := debug.SetGCPercent(-1)
	debug.SetGCPercent(2 * usual)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// Run carries out one command line and returns its exit status: 0, 1 for a failure, or 2 for wrong usage.
func Run(ctx context.Context, tasks []harness.Task, stdin io.Reader, stdout, stderr io.Writer, args []string) int {
	root := newRoot(tasks, stdout, args)
	root.SetIn(stdin)
	root.SetErr(stderr)
	root.SetArgs(args)
	// Cobra checks commands, flags and arguments before it calls RunE, so any error up to then is wrong usage.
	started := false
	walk(root, func(cmd *cobra.Command) {
		if runE := cmd.RunE; runE != nil {
			cmd.RunE = func(cmd *cobra.Command, operands []string) error {
				if err := checkRepeats(cmd.Flags(), args); err != nil {
					return err
				}
				started = true
				return runE(cmd, operands)
			}
		}
	})

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	message := command.Printable(option.Spell(err, command.Speller(cmd.Flags())))
	switch {
	case !started || errors.Is(err, option.ErrInvalid) || errors.Is(err, axis.ErrUnknown):
		fmt.Fprintf(stderr, "bench: %s\nSee '%s --help'.\n", message, cmd.CommandPath())
		return 2
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		message = "interrupted"
	}
	fmt.Fprintln(stderr, "bench:", message)
	return 1
}

// checkRepeats refuses two values for a flag that takes one, of which the flag package would keep the last.
// The values stay out of the message, since one may hold a password.
func checkRepeats(flags *pflag.FlagSet, args []string) error {
	given := map[string]string{}
	return flags.ParseAll(args, func(f *pflag.Flag, value string) error {
		kind := f.Value.Type()
		repeatable := kind == command.ListType || strings.HasSuffix(kind, "Slice") || strings.HasSuffix(kind, "Array")
		if earlier, ok := given[f.Name]; ok && earlier != value && !repeatable {
			return fmt.Errorf("--%s takes one value, and was given two", f.Name)
		}
		given[f.Name] = value
		return nil
	})
}
