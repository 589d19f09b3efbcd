package groupmax_test

import (
	"path/filepath"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
	"github.com/bulkbench/bulkbench/strategies/records"
)

func BenchmarkRun(b *testing.B) {
	wide := groupmax.Options{Key: "InstrumentID", Value: "Volume"}
	short := groupmax.Options{Key: "1", Value: "2", Format: records.Format{NoHeader: true}}
	market := func(size int64) datagen.Spec {
		return datagen.Market{Size: datagen.Size{Bytes: size}, Keys: datagen.MarketKeys, Skew: datagen.MarketSkew}
	}
	for _, c := range []struct {
		name    string
		spec    datagen.Spec
		options groupmax.Options
	}{
		{"1KB", market(1e3), wide},
		{"1MB", market(1e6), wide},
		{"100MB", market(100e6), wide},
		{"30MB-short", datagen.Measurements{Size: datagen.Size{Bytes: 30e6}, Keys: datagen.MeasurementKeys}, short},
		{"30MB-1M-keys", datagen.Measurements{Size: datagen.Size{Bytes: 30e6}, Keys: 1e6}, short},
	} {
		b.Run(c.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "in")
			if _, err := datagen.Generate(b.Context(), c.spec, path, ""); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := groupmax.Run(b.Context(), blocks.File(path), c.options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
