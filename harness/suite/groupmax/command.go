package groupmax

import (
	"bufio"
	"bytes"
	"context"
	"iter"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "groupmax FILE --key COL --value COL",
		Short: "Print each group's largest row in a CSV file",
		Long: `Print the header and each group's largest row as it stands in the file, largest
value first. Values compare exactly, and the earliest row wins a tie.
FILE may be compressed with gzip or zstd, and - is standard input.`,
		Example: `  bench do groupmax ticks.csv --key InstrumentID --value Volume --top 10
  bench do groupmax measurements.txt --no-header --key 1 --value 2`,
		Args: cobra.ExactArgs(1),
	}
	var options groupmax.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Key, "key", "", "the `COL` to group by: a name, or a position from 1")
	flags.StringVar(&options.Value, "value", "", "the `COL` of numbers to compare")
	flags.IntVar(&options.Top, "top", 0, "print only the first `N` groups")
	format, blockSize := inputflags.Format(cmd), inputflags.BlockSize(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		if options.Key == "" || options.Value == "" {
			return command.Usagef("name the columns with --key and --value")
		}
		if err := command.CheckTop(cmd, options.Top); err != nil {
			return err
		}
		options.Format, options.Strategy, options.Workers, options.BlockSize = *format, j.Strategy, j.Workers, int(*blockSize)
		result, rows, err := groupmax.Iterate(ctx, inputflags.Source(j, args[0]), options)
		if err != nil {
			return err
		}
		inputflags.NoteScan(j, result.Summary)
		out := bufio.NewWriterSize(j.Stdout, 64<<10)
		if j.JSON {
			return printWinnersAsJSON(out, result.Header, rows)
		}
		return printWinners(out, result.Header, rows)
	}
}

// printWinners leaves errors to out, which keeps its first for Flush.
func printWinners(out *bufio.Writer, header string, rows iter.Seq[groupmax.Row]) error {
	printLine := func(text string) {
		_, _ = out.WriteString(text)
		_ = out.WriteByte('\n')
	}
	if header != "" {
		printLine(header)
	}
	for row := range rows {
		printLine(row.Text)
	}
	return out.Flush()
}

// printWinnersAsJSON encodes a row at a time, since all at once would take more memory than finding them.
func printWinnersAsJSON(out *bufio.Writer, header string, rows iter.Seq[groupmax.Row]) error {
	var text bytes.Buffer
	encoder := command.JSONEncoder(&text)
	printAfter := func(before string, value any) {
		text.Reset()
		text.WriteString(before)
		_ = encoder.Encode(value) // Strings and numbers cannot fail.
		_, _ = out.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
	}
	printAfter(`{"header":`, header)
	_, _ = out.WriteString(`,"rows":[`)
	comma := ""
	for row := range rows {
		printAfter(comma, &row)
		comma = ","
	}
	_, _ = out.WriteString("]}\n")
	return out.Flush()
}
