package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
)

func genGroupmaxCommand() *cobra.Command {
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
	table := tableFlags(cmd, "1152 wide, 413 short", "0.6 wide, 0 short")
	return fixtureCommand(cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		switch {
		case *sorted && table.skew != 0:
			return nil, errors.New("--sorted gives all names equally many rows; leave out --skew")
		case *shape == "short":
			m := datagen.Measurements{Seed: seed, Size: size, Sorted: *sorted, Form: table.form}
			m.Keys, m.Skew = table.keysOr(datagen.MeasurementKeys, 0)
			return table.pack(m), m.Check()
		case *shape != "wide":
			return nil, fmt.Errorf("--shape is wide or short, not %q", *shape)
		case *sorted:
			return nil, errors.New("--sorted needs --shape short; market data is in order of time")
		default:
			return table.market(size, seed)
		}
	})
}

// tableSettings holds the flags that the wide and short shapes share.
type tableSettings struct {
	given func(flag string) bool
	keys  int
	skew  float64
	form  datagen.Form
	gzip  bool
}

func tableFlags(cmd *cobra.Command, usualKeys, usualSkew string) *tableSettings {
	flags := cmd.Flags()
	t := &tableSettings{given: flags.Changed}
	flags.IntVar(&t.keys, "keys", 0, "draw from `N` different keys, up to 10000000 (default "+usualKeys+")")
	flags.Float64Var(&t.skew, "skew", 0, "Zipf exponent `S` of the keys; 0 is even (default "+usualSkew+")")
	flags.BoolVar(&t.form.Quoted, "quoted", false, "put every field in quotes")
	flags.BoolVar(&t.form.CRLF, "crlf", false, "end rows with CRLF")
	flags.BoolVar(&t.form.LineBreaks, "line-breaks", false, "add a quoted column that holds line breaks")
	flags.IntVar(&t.form.ExtraColumns, "extra-columns", 0, "add `N` columns of numbers")
	flags.IntVar(&t.form.KeyPrefix, "key-prefix", 0, "start all keys with the same `N` bytes")
	flags.BoolVar(&t.gzip, "gzip", false, "compress the file; --size counts the bytes before that")
	return t
}

// keysOr returns --keys and --skew, or the shape's usual values for those not given.
func (t *tableSettings) keysOr(keys int, skew float64) (int, float64) {
	if t.given("keys") {
		keys = t.keys
	}
	if t.given("skew") {
		skew = t.skew
	}
	return keys, skew
}

func (t *tableSettings) market(size datagen.Size, seed uint64) (datagen.Spec, error) {
	m := datagen.Market{Seed: seed, Size: size, Form: t.form}
	m.Keys, m.Skew = t.keysOr(datagen.MarketKeys, datagen.MarketSkew)
	return t.pack(m), m.Check()
}

func (t *tableSettings) pack(plain datagen.File) datagen.Spec {
	if t.gzip {
		return datagen.Gzip{Plain: plain}
	}
	return plain
}
