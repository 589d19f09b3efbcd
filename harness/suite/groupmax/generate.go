package groupmax

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

func genCommand() (*cobra.Command, command.Generator) {
	cmd := &cobra.Command{
		Use:   "groupmax --size SIZE -o PATH",
		Short: "Wide market data, or short name;12.3 rows",
		Long: `Generate an input for groupmax, in one of two shapes:

  wide    market data of 46 columns; use --key InstrumentID --value Volume
  short   rows such as "Port Kalin;12.3"; use --no-header --key 1 --value 2`,
		Example: `  bench gen groupmax --size 2GiB -o wide.csv
  bench gen groupmax --shape short --rows 30000000 --keys 1000000 -o short.csv --answers right`,
	}
	shape := cmd.Flags().String("shape", "wide", "the rows' `SHAPE`: wide or short")
	sorted := cmd.Flags().Bool("sorted", false, "order short rows by name and rising value")
	table := csvcase.TableFlags(cmd, "1152 wide, 413 short", "0.6 wide, 0 short")
	return cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		switch {
		case *sorted && table.Skew != 0:
			return nil, errors.New("--sorted gives all names equally many rows; leave out --skew")
		case *shape == "short":
			m := datagen.Measurements{Seed: seed, Size: size, Sorted: *sorted, Form: table.Form}
			m.Keys, m.Skew = table.KeysOr(datagen.MeasurementKeys, 0)
			return table.Compress(m), m.Check()
		case *shape != "wide":
			return nil, fmt.Errorf("--shape is wide or short, not %q", *shape)
		case *sorted:
			return nil, errors.New("--sorted needs --shape short; market data is in order of time")
		default:
			return table.Market(size, seed)
		}
	}
}
