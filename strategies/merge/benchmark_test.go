package merge_test

import (
	"io"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/strategies/merge"
)

// BenchmarkToWriter leaves out the disk, to show what a call and a file cost.
func BenchmarkToWriter(b *testing.B) {
	for _, c := range []struct {
		name string
		datagen.Devices
	}{
		{"1KB", datagen.Devices{Files: 2, FileBytes: 500}},
		{"1MB", datagen.Devices{Files: 10, FileBytes: 100e3}},
		{"30MB", datagen.Devices{Files: 300, FileBytes: 100e3}},
		{"30MB-reordered", datagen.Devices{Files: 300, FileBytes: 100e3, Reordered: true}},
		{"30MB-unended", datagen.Devices{Files: 300, FileBytes: 100e3, Unended: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := b.TempDir()
			c.Devices.Devices = 1
			_, err := c.WriteTree(b.Context(), dir, "")
			must(b, err)
			b.SetBytes(int64(c.Files) * c.FileBytes)
			b.ReportAllocs()
			for b.Loop() {
				_, err := merge.ToWriter(b.Context(), []string{dir + "/dev0001/0102"}, io.Discard, merge.Options{})
				must(b, err)
			}
		})
	}
}
