package groupmax

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "groupmax FILE... --key COL --value COL",
		Short: "Print each group's largest row in CSV files or logs",
		Long: `Print the header and each group's largest row, largest value first, in the form of
the first file. Values compare exactly, and the earliest row wins a tie.
A FILE may be a folder or compressed, and - is standard input.`,
		Example: `  bench do groupmax ticks.csv --key InstrumentID --value Volume --top 10
  bench do groupmax daily/ --key region --key product --value amount --where status=paid
  bench do groupmax measurements.txt --no-header --key 1 --value 2`,
		Args: cobra.MinimumNArgs(1),
	}
	var options groupmax.Options
	flags := cmd.Flags()
	keys := flags.StringArray("key", nil, "a `COL` to group by: a name, or a position from 1; may be repeated")
	flags.StringVar(&options.Value, "value", "", "the `COL` of numbers to compare")
	flags.IntVar(&options.Top, "top", 0, "print only the first `N` groups")
	command.Sets(flags, "key", "MoreKeys")
	command.AllowShards(cmd)
	inputflags.Where(cmd, &options.Where)
	inputflags.Memory(cmd, &options.Memory, &options.TempDir)
	format, blockSize := inputflags.Format(cmd), inputflags.BlockSize(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		if err := command.CheckTop(cmd, options.Top); err != nil {
			return err
		}
		if len(*keys) > 0 {
			options.Key, options.MoreKeys = (*keys)[0], (*keys)[1:]
		}
		options.Format, options.Strategy, options.Workers, options.BlockSize = *format, j.Strategy, j.Workers, int(*blockSize)
		inputflags.LimitHeap(options.Memory)
		source, err := j.Source(ctx, args...)
		if err != nil {
			return err
		}
		err = command.Distribute(ctx, j, func(ctx context.Context, part *shard.Part) (shard.Partial[*groupmax.Ranked], error) {
			return groupmax.Scan(ctx, part.Of(source), options)
		}, func(result *groupmax.Ranked) error { return show(j, result) })
		j.OverMemory = errors.Is(err, groups.ErrMemory)
		return err
	}
}

func show(j *command.Job, result *groupmax.Ranked) error {
	j.Rows, j.TempBytes, j.Resolved = result.Summary.Rows, result.TempBytes, result.Strategy
	j.Notify(result.Notices...)
	out, printAll := bufio.NewWriterSize(j.Stdout, 64<<10), printWinners
	if j.JSON {
		printAll = printWinnersAsJSON
	}
	if err := cmp.Or(printAll(out, result.Header, result.All), result.Err()); err != nil {
		return err
	}
	return out.Flush()
}

func printWinners(out *bufio.Writer, header string, rows iter.Seq[groupmax.Row]) error {
	if header != "" {
		out.WriteString(header + "\n")
	}
	for row := range rows {
		out.WriteString(row.Text)
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return nil
}

// printWinnersAsJSON encodes a row at a time, since all at once might not fit in memory.
func printWinnersAsJSON(out *bufio.Writer, header string, rows iter.Seq[groupmax.Row]) error {
	encode, comma := command.JSONParts(out), ""
	err := encode(`{"header":`, header)
	out.WriteString(`,"rows":[`)
	for row := range rows {
		if err := encode(comma, &row); err != nil {
			return err
		}
		comma = ","
	}
	out.WriteString("]}\n")
	return err
}
