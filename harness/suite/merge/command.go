package merge

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/merge"
	"github.com/bulkbench/bulkbench/strategies/shard"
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
		Long: `Merge CSV files, or the .csv files of a folder or zip, compressed or not,
in natural order (2.csv before 10.csv).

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
	format := inputflags.Format(cmd, "format", "decimal", "skip-bad")
	flags.Lookup("null").Usage = "`TEXT` that stands for no value, and fills the blanks of --union; may be repeated"
	command.AllowShards(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		opts.Strategy, opts.Workers, opts.Stdin, opts.Format = j.Strategy, j.Workers, j.Stdin, *format
		switch err := opts.Validate(); {
		case err != nil:
			return err
		case output == "":
			return command.Usagef("say where to write with -o PATH, or -o - for standard output")
		case each && (len(args) > 1 || output == "-"):
			return command.Usagef("--each takes one folder, and -o the folder for the outputs")
		case each && j.Sharding != nil:
			return mergeInShards(ctx, j, args[0], output, opts)
		case each:
			return mergeEach(ctx, j, args[0], output, opts)
		case j.Sharding != nil:
			return command.Usagef("shards take whole devices, so they go with --each")
		case opts.Resume:
			return command.Usagef("--resume goes with --each")
		case j.JSON && output == "-":
			return command.Usagef("--json and -o - would both write to standard output")
		}
		return mergeOne(ctx, j, args, output, opts)
	}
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
	j.Resolved = result.Strategy
	if j.Notify(result.Notices...); j.JSON {
		return j.PrintJSON(struct {
			merge.Result
			Notes []string `json:"notes,omitempty"`
		}{result, j.Notes()})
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
		if d.Err != nil || len(d.Notices) > 0 {
			_ = bar.Clear()
			showRemark(j, d.Remark())
		}
		_ = bar.Add(1)
	})
	_ = bar.Clear()
	if err != nil && (summary.Failed == 0 || ctx.Err() != nil) {
		return err
	}
	return showSummary(j, summary)
}

func mergeInShards(ctx context.Context, j *command.Job, root, outDir string, opts merge.Options) error {
	return command.Distribute(ctx, j, func(ctx context.Context, part *shard.Part) (shard.Partial[merge.Outcome], error) {
		return merge.ScanEach(ctx, root, outDir, opts, part.Choose)
	}, func(outcome merge.Outcome) error {
		for _, remark := range outcome.Remarks {
			showRemark(j, remark)
		}
		return showSummary(j, outcome.Summary)
	})
}

// showRemark gives each notice once, however many devices have it.
func showRemark(j *command.Job, remark merge.Remark) {
	if remark.Failure != nil {
		fmt.Fprintln(j.Stderr, command.Printable(fmt.Sprintf("bench: device %s failed: %s", remark.Folder, remark.Failure.Spell(j.Spell))))
	}
	for _, notice := range remark.Notices {
		if !slices.Contains(j.Notes(), command.Printable(notice.Spell(j.Spell))) {
			j.Notify(notice)
		}
	}
}

func showSummary(j *command.Job, summary merge.Summary) error {
	j.Resolved = summary.Strategy
	if summary.Failed == 0 {
		j.MarkCommitted()
	}
	if j.JSON {
		if err := j.PrintJSON(summary); err != nil {
			return err
		}
	}
	if summary.Failed > 0 {
		return fmt.Errorf("%d of %d devices failed; once they are mended, --resume merges only those", summary.Failed, summary.Devices())
	}
	if summary.Skipped > 0 {
		j.Notef("devices merged: %d; skipped because their output exists: %d", summary.Merged, summary.Skipped)
	}
	return nil
}
