package groupby

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

func genCommand() (*cobra.Command, command.Generator) {
	cmd := &cobra.Command{
		Use:   "groupby --size SIZE -o PATH",
		Short: "Readings, a shop's orders, or a web server's log",
		Long: `Generate an input for groupby, in one of four shapes:

  readings   rows such as "Port Kalin;12.3"; the keys are stations
  orders     a CSV of eight columns; the keys are customers
  combined   a web server's log; the keys are paths
  json       the same requests as JSON lines

With --answers, each file there is the output for these flags:

` + answersHelp(),
		Example: `  bench gen groupby --rows 100000000 -o readings.csv --answers right
  bench gen groupby --shape orders --size 1GB -o orders.csv`,
	}
	flags := cmd.Flags()
	shape := flags.String("shape", "readings", "the `SHAPE`: readings, orders, combined or json")
	longNames := flags.Bool("long-names", false, "give readings names of up to 100 bytes")
	mixedScales := flags.Bool("mixed-scales", false, "give readings from none to four decimals")
	table := csvcase.TableFlags(cmd, "413 stations, 100000 customers, 10000 paths", "1 for paths, else 0")
	return cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		switch {
		case *shape == "readings":
			r := datagen.Readings{Seed: seed, Size: size, Form: table.Form, LongNames: *longNames, MixedScales: *mixedScales}
			r.Keys, r.Skew = table.KeysOr(datagen.MeasurementKeys, 0)
			return table.Compress(r), r.Check()
		case !slices.Contains([]string{"orders", "combined", "json"}, *shape):
			return nil, fmt.Errorf("--shape is readings, orders, combined or json, not %q", *shape)
		case *longNames || *mixedScales:
			return nil, errors.New("--long-names and --mixed-scales need --shape readings")
		case *shape == "orders":
			s := datagen.Sales{Seed: seed, Size: size, Form: table.Form}
			s.Keys, s.Skew = table.KeysOr(datagen.SalesKeys, 0)
			return table.Compress(s), s.Check()
		case table.Form != datagen.Form{}:
			return nil, errors.New("a log is written in one way only; leave out the flags that shape a CSV file")
		default:
			q := datagen.Requests{Seed: seed, Size: size, JSON: *shape == "json"}
			q.Keys, q.Skew = table.KeysOr(datagen.RequestKeys, datagen.RequestSkew)
			return table.Compress(q), q.Check()
		}
	}
}

func answersHelp() string {
	line := func(q datagen.Question, form ...string) string {
		return fmt.Sprintf("  %-22s%s", q.Answer, shellquote.Join(slices.Concat(form, flagsOf(q))...))
	}
	return strings.Join([]string{
		line(datagen.ByStation, "--no-header"),
		line(datagen.ByProduct), line(datagen.ByCustomer), line(datagen.TopOrders),
		line(datagen.ErrorsByPath, "--format=combined"), line(datagen.RequestsByPath, "--format=json"),
	}, "\n")
}
