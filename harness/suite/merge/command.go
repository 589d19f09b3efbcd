package merge

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/merge"
)

func doCommand() (*cobra.Command, command.Runner) {
	var (
		opts   merge.Options
		output string
		each   bool
	)
	cmd := &cobra.Command{
		Use:   "merge PATH... -o OUT.csv | merge --each ROOT -o OUTDIR",
		Short: "Merge many CSV files into one with a single header",
		Long: `Merge CSV files, or a folder's .csv files, in natural order (2.csv before 10.csv).

A file with the first file's header is copied without being parsed. The same
columns in another form are rewritten, and other columns are an error.`,
		Example: `  bench do merge logs/ -o all.csv
  bench do merge a.csv b.csv --union -o -
  bench do merge --each devices/ -o merged/ --resume`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write to `PATH`; - is standard output")
	flags.BoolVar(&each, "each", false, "write one file for each folder under ROOT that holds CSV files")
	flags.BoolVar(&opts.Resume, "resume", false, "with --each, skip the outputs that exist")
	flags.BoolVar(&opts.Force, "force", false, "replace outputs that exist")
	flags.BoolVar(&opts.KeepOrder, "keep-order", false, "take the paths as they are named, not in natural order")
	flags.BoolVar(&opts.Union, "union", false, "accept files with other columns, and fill in blanks")
	flags.BoolVar(&opts.Check, "check", false, "validate every row of every file")
	flags.BoolVar(&opts.NoHeader, "no-header", false, "the files have no header: keep every row")
	flags.BoolVar(&opts.Header, "header", false, "each file's first row is its header, even if it looks like data or a title")
	flags.Var((*command.Character)(&opts.Delimiter), "delimiter", "the character between fields, or 'tab' (default: , ; tab or |, as found)")
	flags.IntVar(&opts.Skip, "skip", 0, "pass over the first `N` lines of each file")

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		opts.Strategy, opts.Workers, opts.Stdin = j.Strategy, cmp.Or(j.Workers, runtime.GOMAXPROCS(0)), j.Stdin
		tuneForCopying()
		switch err := opts.Validate(); {
		case err != nil:
			return command.Usage(err)
		case output == "":
			return command.Usagef("say where to write with -o PATH, or -o - for standard output")
		case each && (len(args) > 1 || output == "-"):
			return command.Usagef("--each takes one folder, and -o the folder for the outputs")
		case each:
			return mergeEach(ctx, j, args[0], output, opts)
		case opts.Resume:
			return command.Usagef("--resume goes with --each")
		case j.JSON && output == "-":
			return command.Usagef("--json and -o - would both write to standard output")
		}
		return mergeOne(ctx, j, args, output, opts)
	}
}

// tuneForCopying sets up the runtime for a job that lives in system calls.
func tuneForCopying() {
	// A goroutine that waits for the disk keeps its processor until the runtime
	// notices. With spare ones, no other goroutine has to wait for that.
	runtime.GOMAXPROCS(4 * runtime.GOMAXPROCS(0))
	// The heap is small, so collecting it more often costs next to nothing.
	debug.SetGCPercent(50)
}

func mergeOne(ctx context.Context, j *command.Job, paths []string, output string, opts merge.Options) (err error) {
	var result merge.Result
	if output == "-" {
		result, err = merge.ToWriter(ctx, paths, j.Stdout, opts)
	} else {
		result, err = merge.ToFile(ctx, paths, output, opts)
	}
	if err != nil {
		return err
	}
	if output != "-" {
		j.MarkCommitted()
	}
	for _, note := range result.Notes {
		j.Notef("%s", note)
	}
	if j.JSON {
		return j.PrintJSON(result)
	}
	return nil
}

func mergeEach(ctx context.Context, j *command.Job, root, outDir string, opts merge.Options) (err error) {
	total := 1
	if command.IsTerminal(j.Stderr) { // Counting takes a walk of its own.
		if total, err = merge.CountDevices(ctx, root, outDir); err != nil {
			return err
		}
	}
	bar := command.NewProgress(j.Stderr, max(total, 1), "devices")
	summary, err := merge.Each(ctx, root, outDir, opts, func(d merge.Device) {
		if d.Err != nil {
			_ = bar.Clear()
			fmt.Fprintf(j.Stderr, "bench: device %s failed: %v\n", d.Folder, d.Err)
		}
		for _, note := range d.Notes {
			if !slices.Contains(j.Notes(), note) {
				_ = bar.Clear()
				j.Notef("%s", note)
			}
		}
		_ = bar.Add(1)
	})
	_ = bar.Clear()
	if err != nil && (summary.Failed == 0 || ctx.Err() != nil) {
		return err
	}
	if summary.Failed == 0 {
		j.MarkCommitted()
	}
	if j.JSON {
		if err := j.PrintJSON(summary); err != nil {
			return err
		}
	}
	if summary.Failed > 0 {
		return fmt.Errorf("%d of %d devices failed; once they are mended, --resume merges only those",
			summary.Failed, summary.Failed+summary.Merged+summary.Skipped)
	}
	if summary.Skipped > 0 {
		j.Notef("devices merged: %d; skipped because their output exists: %d", summary.Merged, summary.Skipped)
	}
	return nil
}
