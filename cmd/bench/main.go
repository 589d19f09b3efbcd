// Bench runs big-file jobs, and measures the ways of doing them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

func main() {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // asking for it would undo nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), interrupts...) // Exiting is quicker than undoing it.
	os.Exit(run(ctx, os.Stdin, os.Stdout, os.Stderr, os.Args[1:]))
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer, args []string) int {
	root := rootCommand(stdout, args)
	root.SetIn(stdin)
	root.SetErr(stderr)
	root.SetArgs(args)
	// Cobra checks commands, flags and arguments before it calls RunE, so any error up to then is wrong usage.
	started := false
	walk(root, func(cmd *cobra.Command) {
		if runE := cmd.RunE; runE != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return runE(cmd, args)
			}
		}
	})

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !started || errors.As(err, new(usageError)) || errors.Is(err, axis.ErrUnknown):
		fmt.Fprintf(stderr, "bench: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		return 2
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "bench: interrupted")
		return 1
	default:
		fmt.Fprintf(stderr, "bench: %v\n", err)
		return 1
	}
}

// usageError is a mistake in the command line: exit status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}
