package ticks

import (
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

func genCommand() (*cobra.Command, command.Generator) {
	cmd := &cobra.Command{
		Use:   "ticks --size SIZE -o PATH",
		Short: "Futures market data: 46 columns, night and day, several trading days",
		Example: `  bench gen ticks --size 10GB -o ticks.csv
  bench gen ticks --size 1GB --quoted -o quoted.csv --answers right`,
	}
	return cmd, csvcase.TableFlags(cmd, "1152", "0.6").Market
}
