package export

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/export"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "export --db URL (--table NAME | --query SQL) -o OUT",
		Short: "Write database rows to Excel files in a zip",
		Long: `Write database rows to Excel files in a zip, or to one workbook, in constant memory.
Each row appears once, in order, from one snapshot. Nothing is written to the database.`,
		Example: `  bench do export --db app.db --table logins -o logins.zip
  bench do export --db postgres://me@db/app --table logins --order-by logged_in_at:desc \
    --where "city = 'Zürich'" --timezone Europe/Zurich -o zurich.xlsx`,
		Args: cobra.NoArgs,
	}
	settings := exportFlags(cmd)
	path := cmd.Flags().StringP("output", "o", "", "write `OUT`.zip, or one workbook OUT.xlsx; - sends a zip to standard output")
	force := cmd.Flags().Bool("force", false, "replace an existing file")
	return cmd, func(ctx context.Context, j *command.Job, _ []string) error {
		src, opts, err := settings()
		if err != nil {
			return err
		}
		opts.Strategy, opts.Workers = j.Strategy, j.Workers
		opts.Waiting = func(what option.Message) { j.Notify(what) }
		extension := filepath.Ext(*path)
		opts.Workbook = strings.EqualFold(extension, ".xlsx")
		switch {
		case *path == "-" && j.JSON:
			return command.Usagef("--json and -o - would both write to standard output")
		case *path == "-":
			result, err := export.Write(ctx, j.Stdout, src, opts)
			noteExport(j, result)
			return err
		case *path == "":
			return command.Usagef("say where to write with -o OUT.zip, or -o OUT.xlsx for one workbook")
		case !opts.Workbook && !strings.EqualFold(extension, ".zip"):
			return command.Usagef("export writes only xlsx; give -o %s.xlsx for one workbook, or -o %[1]s.zip for several in a zip", strings.TrimSuffix(*path, extension))
		case opts.Workbook && cmd.Flags().Changed("rows-per-file"):
			return command.Usagef("--rows-per-file is for a zip; -o OUT.xlsx writes one file")
		}
		opts.Name = strings.TrimSuffix(filepath.Base(*path), extension)
		return exportFile(ctx, j, *path, *force, src, opts)
	}
}

func exportFile(ctx context.Context, j *command.Job, path string, force bool, src export.Source, opts export.Options) error {
	if old, err := os.Stat(path); err == nil {
		if db, err := os.Stat(src.DB.Path); err == nil && os.SameFile(old, db) {
			return command.Usagef("%s is the database itself; choose another output", path)
		}
	}
	out, err := outfile.Create(path, force)
	if err != nil {
		return err
	}
	defer out.Discard()
	const unknownTotal = -1
	bar := command.NewProgress(j.Stderr, unknownTotal, "rows")
	opts.Progress = func(rows int) { _ = bar.Add(rows) }
	result, err := export.Write(ctx, out, src, opts)
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if err := out.Commit(); err != nil {
		return err
	}
	j.MarkCommitted()
	noteExport(j, result)
	if j.JSON {
		return j.PrintJSON(result)
	}
	_, err = fmt.Fprintf(j.Stdout, "exported %s %s to %s (%s)\n", humanize.Comma(result.Rows),
		english.PluralWord(int(result.Rows), "row", ""), path, english.Plural(result.Files, "workbook", ""))
	return err
}

func noteExport(j *command.Job, result export.Result) {
	j.Rows, j.TempBytes, j.Resolved = result.Rows, result.TempBytes, result.Strategy
	j.Notify(result.Notices...)
}
