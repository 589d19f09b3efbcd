package topip_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		name    string
		size    int64
		shape   datagen.AddressShape
		ipv6    float64
		options topip.Options
	}{
		{name: "1KB", size: 1e3, shape: datagen.AddressList},
		{name: "1MB", size: 1e6, shape: datagen.AddressList},
		{name: "50MB", size: 50e6, shape: datagen.AddressList},
		{name: "50MB-ipv6", size: 50e6, shape: datagen.AddressList, ipv6: 1},
		{name: "50MB-csv", size: 50e6, shape: datagen.AddressCSV, options: topip.Options{Format: records.Format{Delimiter: ','}, Field: "3"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var text bytes.Buffer
			spec := datagen.Addresses{Size: datagen.Size{Bytes: c.size}, Shape: c.shape, IPv6: c.ipv6, Skew: datagen.AddressSkew}
			if _, err := spec.WriteFile(b.Context(), &text, ""); err != nil {
				b.Fatal(err)
			}
			path := filepath.Join(b.TempDir(), "in")
			if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := topip.Run(b.Context(), []blocks.Source{blocks.File(path)}, c.options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
