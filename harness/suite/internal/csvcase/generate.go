package csvcase

import (
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
)

// TableSettings holds the flags that the wide and short shapes share.
type TableSettings struct {
	given func(flag string) bool
	Keys  int
	Skew  float64
	Form  datagen.Form
	Gzip  bool
}

func TableFlags(cmd *cobra.Command, usualKeys, usualSkew string) *TableSettings {
	flags := cmd.Flags()
	t := &TableSettings{given: flags.Changed}
	flags.IntVar(&t.Keys, "keys", 0, "draw from `N` different keys, up to 10000000 (default "+usualKeys+")")
	flags.Float64Var(&t.Skew, "skew", 0, "Zipf exponent `S` of the keys; 0 is even (default "+usualSkew+")")
	flags.BoolVar(&t.Form.Quoted, "quoted", false, "put every field in quotes")
	flags.BoolVar(&t.Form.CRLF, "crlf", false, "end rows with CRLF")
	flags.BoolVar(&t.Form.LineBreaks, "line-breaks", false, "add a quoted column that holds line breaks")
	flags.IntVar(&t.Form.ExtraColumns, "extra-columns", 0, "add `N` columns of numbers")
	flags.IntVar(&t.Form.KeyPrefix, "key-prefix", 0, "start all keys with the same `N` bytes")
	flags.BoolVar(&t.Gzip, "gzip", false, "compress the file; --size counts the bytes before that")
	return t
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

func (t *TableSettings) Market(size datagen.Size, seed uint64) (datagen.Spec, error) {
	m := datagen.Market{Seed: seed, Size: size, Form: t.Form}
	m.Keys, m.Skew = t.KeysOr(datagen.MarketKeys, datagen.MarketSkew)
	return t.Pack(m), m.Check()
}

func (t *TableSettings) Pack(plain datagen.File) datagen.Spec {
	if t.Gzip {
		return datagen.Gzip{Plain: plain}
	}
	return plain
}
