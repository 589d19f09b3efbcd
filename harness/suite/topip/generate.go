package topip

import (
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

func genCommand() (*cobra.Command, command.Generator) {
	cmd := &cobra.Command{
		Use:   "topip --size SIZE -o PATH",
		Short: "A list or log of IP addresses",
		Long: `Generate an input for topip. Half of the lines draw their address by Zipf's law,
and half evenly. There are three shapes:

  list   an address a line
  log    a web server's log in the combined format
  csv    quoted fields with line breaks; use --delimiter , --field 3`,
		Example: `  bench gen topip --size 1GB -o addresses.txt --answers right
  bench gen topip --shape log --rows 10000000 --keys 500000 --ipv6 0.3 -o access.log`,
	}
	var a datagen.Addresses
	flags := cmd.Flags()
	flags.StringVar((*string)(&a.Shape), "shape", "list", "the lines' `SHAPE`: list, log or csv")
	flags.IntVar(&a.Keys, "keys", 0, "draw from `N` different addresses (default: one for every five lines)")
	flags.Float64Var(&a.Skew, "skew", datagen.AddressSkew, "Zipf exponent `S` of the skewed half; 0 is even")
	flags.Float64Var(&a.IPv6, "ipv6", 0, "the `SHARE` of addresses that are IPv6, from 0 to 1")
	flags.BoolVar(&a.Dense, "dense", false, "use consecutive addresses; with --keys 65536, one /16")
	flags.BoolVar(&a.Sorted, "sorted", false, "give each address an equal run of lines, in order, instead of drawing")
	flags.BoolVar(&a.CRLF, "crlf", false, "end lines with CRLF")
	flags.IntVar(&a.Padding, "padding", 0, "add `N` bytes to each line of a log")
	compress := csvcase.CompressionFlags(cmd)
	return cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		a.Size, a.Seed = size, seed
		return compress(a), a.Check()
	}
}
