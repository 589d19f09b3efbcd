package ticks

import (
	"context"
	"encoding/csv"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/shard"
	"github.com/bulkbench/bulkbench/strategies/ticks"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "ticks FILE...",
		Short: "Print the busiest minute in futures market data",
		Long: `Print the contract and minute with the most volume traded, as
HH:MM,ExchangeID,volume,InstrumentID. Volume in the files is a running total, unless
--per-tick is given. Several files read as one, in the order given. A FILE may be
compressed, a folder or zip archive stands for its files, and - is standard input.`,
		Example: `  bench do ticks night.csv day.csv --top 3
  bench do ticks al1712.csv --encoding gbk --per-instrument --json`,
		Args: cobra.MinimumNArgs(1),
	}
	var options ticks.Options
	flags := cmd.Flags()
	flags.IntVar(&options.Top, "top", 0, "print `N` minutes (default: one, or with --per-instrument all)")
	flags.BoolVar(&options.PerInstrument, "per-instrument", false, "print each contract's busiest minute")
	flags.BoolVar(&options.FromOpen, "from-open", false, "count first minutes from zero, for files that hold every opening")
	flags.BoolVar(&options.PerTick, "per-tick", false, "each tick has its own volume, and a minute's is their sum")
	flags.BoolVar(&options.RunningTotal, "running-total", false, "the volume is a running total, however often it falls")
	flags.StringVar(&options.Columns.Instrument, "instrument", "", "the contract's `COL`: a name, or a position from 1; none makes each file one contract (default: InstrumentID)")
	flags.StringVar(&options.Columns.Time, "time", "", "the time's `COL` (default: UpdateTime)")
	flags.StringVar(&options.Columns.Volume, "volume", "", "the volume's `COL` (default: Volume)")
	flags.StringVar(&options.Columns.Exchange, "exchange", "", "the exchange's `COL` (default: ExchangeID, if there is one)")
	flags.StringVar(&options.Columns.Day, "day", "", "the trading day's `COL` (default: TradingDay, if there is one)")
	format, blockSize := inputflags.Format(cmd), inputflags.BlockSize(cmd)
	command.AllowShards(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		if err := command.CheckTop(cmd, options.Top); err != nil {
			return err
		}
		source, err := j.Source(ctx, args...)
		if err != nil {
			return err
		}
		options.Format, options.Strategy, options.Workers, options.BlockSize = *format, j.Strategy, j.Workers, int(*blockSize)
		return command.Distribute(ctx, j, func(ctx context.Context, part *shard.Part) (shard.Partial[*ticks.Result], error) {
			return ticks.Scan(ctx, part.Of(source), options)
		}, func(result *ticks.Result) error {
			j.Rows, j.Resolved = result.Summary.Rows, result.Strategy
			j.Notify(result.Notices...)
			return printMinutes(j, result.Minutes)
		})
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
