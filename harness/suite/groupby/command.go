package groupby

import (
	"bufio"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/groupby"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "groupby FILE... [--key COL]... [--agg AGGREGATE]...",
		Short: "Count and sum the rows of CSV files or logs by key",
		Long: `Print a CSV row for each group, with its keys and aggregates, in the order of the keys.
Sums, minima and maxima are exact, and a mean is correct to 15 digits.
A FILE may be a folder or compressed, and - is standard input.`,
		Example: `  bench do groupby daily/ --key region --key product --where status=paid --agg count --agg sum:amount
  bench do groupby measurements.txt --no-header --key 1 --agg min:2 --agg mean:2 --agg max:2
  bench do groupby access.log* --format combined --where 'status>=500' --key path --top 10`,
		Args: cobra.MinimumNArgs(1),
	}
	options := groupby.Options{Memory: groupby.DefaultMemory}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Keys, "key", nil, "a `COL` to group by: a name, or a position from 1; may be repeated (default: one group)")
	flags.StringArrayVar(&options.Aggregates, "agg", nil, "an `AGGREGATE`: count, sum:COL, min:COL, max:COL or mean:COL; may be repeated (default: count)")
	flags.IntVar(&options.Top, "top", 0, "print only the `N` groups with the largest first aggregate")
	command.Sets(flags, "key", "Keys")
	command.Sets(flags, "agg", "Aggregates")
	command.AllowShards(cmd)
	inputflags.Where(cmd, &options.Where)
	inputflags.Memory(cmd, &options.Memory, &options.TempDir)
	format, blockSize := inputflags.Format(cmd), inputflags.BlockSize(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		if err := command.CheckTop(cmd, options.Top); err != nil {
			return err
		}
		options.Format, options.Strategy, options.Workers, options.BlockSize = *format, j.Strategy, j.Workers, int(*blockSize)
		inputflags.LimitHeap(options.Memory)
		source, err := j.Source(ctx, args...)
		if err != nil {
			return err
		}
		err = command.Distribute(ctx, j, func(ctx context.Context, part *shard.Part) (shard.Partial[*groupby.Rows], error) {
			return groupby.Scan(ctx, part.Of(source), options)
		}, func(rows *groupby.Rows) error { return show(j, rows, len(options.Keys)) })
		j.OverMemory = errors.Is(err, groups.ErrMemory)
		return err
	}
}

func show(j *command.Job, rows *groupby.Rows, keys int) (err error) {
	j.Rows, j.TempBytes, j.Resolved = rows.Summary.Rows, rows.TempBytes, rows.Strategy
	j.Notify(rows.Notices...)
	out := bufio.NewWriterSize(j.Stdout, 64<<10)
	if j.JSON {
		err = printJSON(out, rows, keys)
	} else {
		err = printCSV(out, rows)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func printCSV(out *bufio.Writer, rows *groupby.Rows) error {
	_, err := out.Write(rows.AppendHeader(nil))
	for err == nil && rows.Next() {
		_, err = out.Write(rows.AppendCSV(out.AvailableBuffer()))
	}
	return errors.Join(err, rows.Err())
}

// printJSON encodes a row at a time, since all at once might not fit in memory. An empty aggregate is null.
func printJSON(out *bufio.Writer, rows *groupby.Rows, keys int) error {
	encode := command.JSONParts(out)
	err := encode(`{"columns":`, rows.Columns)
	out.WriteString(`,"rows":[`)
	row := make([]any, len(rows.Columns))
	for comma := ""; err == nil && rows.Next(); comma = "," {
		for i, field := range rows.Fields() {
			if row[i] = string(field); i >= keys && len(field) == 0 {
				row[i] = nil
			}
		}
		err = encode(comma, row)
	}
	out.WriteString("]}\n")
	return errors.Join(err, rows.Err())
}
