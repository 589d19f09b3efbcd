package ticks

import (
	"context"
	"encoding/csv"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/ticks"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "ticks FILE...",
		Short: "Print the busiest minute in futures market data",
		Long: `Print the contract and minute with the most volume traded, as
HH:MM,ExchangeID,volume,InstrumentID. Volume in the files is a running total.
Several files read as one, in the order given. They may be compressed with gzip
or zstd, and - is standard input.`,
		Example: `  bench do ticks night.csv day.csv --top 3
  bench do ticks al1712.csv --encoding gbk --per-instrument --json`,
		Args: cobra.MinimumNArgs(1),
	}
	var options ticks.Options
	flags := cmd.Flags()
	flags.IntVar(&options.Top, "top", 0, "print `N` minutes (default: one, or with --per-instrument all)")
	flags.BoolVar(&options.PerInstrument, "per-instrument", false, "print each contract's busiest minute")
	flags.BoolVar(&options.FromOpen, "from-open", false, "count first minutes from zero, for files that hold every opening")
	flags.StringVar(&options.Columns.Instrument, "instrument", "", "the contract's `COL`: a name, or a position from 1 (default: InstrumentID)")
	flags.StringVar(&options.Columns.Time, "time", "", "the time's `COL` (default: UpdateTime)")
	flags.StringVar(&options.Columns.Volume, "volume", "", "the running volume's `COL` (default: Volume)")
	flags.StringVar(&options.Columns.Exchange, "exchange", "", "the exchange's `COL` (default: ExchangeID, if there is one)")
	flags.StringVar(&options.Columns.Day, "day", "", "the trading day's `COL` (default: TradingDay, if there is one)")
	format, blockSize := inputflags.Format(cmd), inputflags.BlockSize(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		if err := command.CheckTop(cmd, options.Top); err != nil {
			return err
		}
		var sources []blocks.Source
		for _, path := range args {
			sources = append(sources, inputflags.Source(j, path))
		}
		options.Format, options.Strategy, options.Workers, options.BlockSize = *format, j.Strategy, j.Workers, int(*blockSize)
		result, err := ticks.Run(ctx, sources, options)
		if err != nil {
			return err
		}
		inputflags.NoteScan(j, result.Summary)
		if m := result.Otherwise; m != nil {
			how := "with --from-open, which counts first minutes from zero"
			if options.FromOpen {
				how = "without --from-open, counting first minutes from their first tick"
			}
			j.Notef("%s, the winner is %s at %s with %d", how, m.Instrument, m.Time, m.Volume)
		}
		return printMinutes(j, result.Minutes)
	}
}

func printMinutes(j *command.Job, minutes []ticks.Minute) error {
	if j.JSON {
		return j.PrintJSON(minutes)
	}
	var lines [][]string
	for _, m := range minutes {
		lines = append(lines, []string{m.Time, m.Exchange, strconv.FormatInt(m.Volume, 10), m.Instrument})
	}
	return csv.NewWriter(j.Stdout).WriteAll(lines)
}
