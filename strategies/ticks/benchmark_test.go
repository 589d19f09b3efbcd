package ticks

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

func BenchmarkRun(b *testing.B) {
	for _, size := range []int64{1e3, 1e6, 100e6} {
		b.Run(fmt.Sprint("size=", size), func(b *testing.B) {
			files := []blocks.Source{blocks.File(filepath.Join(b.TempDir(), "in"))}
			market := datagen.Market{Size: datagen.Size{Bytes: size}, Keys: datagen.MarketKeys, Skew: datagen.MarketSkew}
			if _, err := datagen.Generate(b.Context(), market, files[0].Name, ""); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Run(b.Context(), files, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
