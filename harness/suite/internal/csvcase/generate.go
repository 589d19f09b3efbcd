package csvcase

import (
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
)

// TableSettings holds the flags that the generators of CSV files share.
type TableSettings struct {
	given    func(flag string) bool
	Keys     int
	Skew     float64
	Form     datagen.Form
	Compress func(datagen.File) datagen.File
}

// TableFlags gives cmd those flags. usualKeys and usualSkew are for its help.
func TableFlags(cmd *cobra.Command, usualKeys, usualSkew string) *TableSettings {
	flags := cmd.Flags()
	t := &TableSettings{given: flags.Changed, Compress: CompressionFlags(cmd)}
	flags.IntVar(&t.Keys, "keys", 0, "draw from `N` different keys, up to 10000000 (default "+usualKeys+")")
	flags.Float64Var(&t.Skew, "skew", 0, "Zipf exponent `S` of the keys; 0 is even (default "+usualSkew+")")
	flags.BoolVar(&t.Form.Quoted, "quoted", false, "put every field in quotes")
	flags.BoolVar(&t.Form.CRLF, "crlf", false, "end rows with CRLF")
	flags.BoolVar(&t.Form.LineBreaks, "line-breaks", false, "add a quoted column that holds line breaks")
	flags.IntVar(&t.Form.ExtraColumns, "extra-columns", 0, "add `N` columns of numbers")
	flags.IntVar(&t.Form.KeyPrefix, "key-prefix", 0, "start all keys with the same `N` bytes")
	return t
}

// CompressionFlags gives cmd --gzip and --zstd, and returns the function that applies them.
func CompressionFlags(cmd *cobra.Command) func(datagen.File) datagen.File {
	gzip := cmd.Flags().Bool("gzip", false, "compress the file; --size counts the bytes before that")
	zstd := cmd.Flags().Bool("zstd", false, "the same, with zstd")
	cmd.MarkFlagsMutuallyExclusive("gzip", "zstd")
	return func(plain datagen.File) datagen.File {
		switch {
		case *gzip:
			return datagen.Gzip.Of(plain)
		case *zstd:
			return datagen.Zstd.Of(plain)
		default:
			return plain
		}
	}
}

// KeysOr returns --keys and --skew, or the shape's usual values for those not given.
func (t *TableSettings) KeysOr(keys int, skew float64) (int, float64) {
	if t.given("keys") {
		keys = t.Keys
	}
	if t.given("skew") {
		skew = t.Skew
	}
	return keys, skew
}

// Market describes market data with these settings.
func (t *TableSettings) Market(size datagen.Size, seed uint64) (datagen.Spec, error) {
	m := datagen.Market{Seed: seed, Size: size, Form: t.Form}
	m.Keys, m.Skew = t.KeysOr(datagen.MarketKeys, datagen.MarketSkew)
	return t.Compress(m), m.Check()
}
