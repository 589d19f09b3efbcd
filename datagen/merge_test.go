package datagen_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
)

// The answer must be what reading the files back with encoding/csv gives.
func TestDevicesAnswer(t *testing.T) {
	for _, spec := range []datagen.Devices{{}, {Quoted: true, CRLF: true}, {Unended: true, Reordered: true, Sensors: 30}} {
		spec.Seed, spec.Devices, spec.Files, spec.FileBytes = 1, 2, 3, 2000
		dir, answers := t.TempDir(), datagen.Answers(t.TempDir())
		rows, err := spec.WriteTree(t.Context(), dir, answers)
		if err != nil {
			t.Fatal(err)
		}
		var want string
		for _, device := range []string{"dev0001/0102", "dev0002/0102"} {
			table := readDevice(t, filepath.Join(dir, device))
			var text bytes.Buffer
			if err := csv.NewWriter(&text).WriteAll(table); err != nil {
				t.Fatal(err)
			}
			want += fmt.Sprintf("%s.csv %d %08x\n", device, text.Len(), crc32.ChecksumIEEE(text.Bytes()))
			rows -= int64(len(table) - 1)
		}
		if got, _ := os.ReadFile(answers.Path(datagen.MergedAnswer)); string(got) != want || rows != 0 {
			t.Errorf("%+v: got %q, want %q, and the row count is off by %d", spec, got, want, rows)
		}
	}
}

func readDevice(t *testing.T, dir string) (table [][]string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
	for i, path := range paths {
		text, _ := os.ReadFile(path)
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if rows[0][0] == "status" {
			for _, row := range rows {
				slices.Reverse(row)
			}
		}
		table = append(table, rows[min(i, 1):]...)
	}
	return table
}
