package main

import "github.com/spf13/cobra"

func genTicksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ticks --size SIZE -o PATH",
		Short: "Futures market data: 46 columns, night and day, several trading days",
		Example: `  bench gen ticks --size 10GB -o ticks.csv
  bench gen ticks --size 1GB --quoted -o quoted.csv --answers right`,
	}
	return fixtureCommand(cmd, tableFlags(cmd, "1152", "0.6").market)
}
