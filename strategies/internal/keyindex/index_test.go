package keyindex

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

func TestLookupMatchesMap(t *testing.T) {
	checkLookup(t, vector.Best())
	checkLookup(t, vector.Portable())
}

func checkLookup(t *testing.T, kernels vector.Kernels) {
	random := rand.New(rand.NewPCG(1, 2))
	index, want := New(), map[string]uint32{}
	index.slots = kernels.NewSlots(2)
	hasher, distinct := &Hasher{short: kernels.NewSlots(0), seed: index.seed}, map[uint32]bool{}
	for range 150 {
		fields, rows := vector.Fields{Bounds: []uint32{0}, Stride: 1}, 1000
		for range rows {
			// Keys share long prefixes, and differ by trailing NULs and around the inline length.
			key := strings.Repeat("p", random.IntN(30)) + strconv.Itoa(random.IntN(1500))[1:] + strings.Repeat("\x00", random.IntN(3))
			fields.Data = append(append(fields.Data, key...), ',')
			fields.Bounds = append(fields.Bounds, uint32(len(fields.Data)))
		}
		fields.Data = append(fields.Data, strings.Repeat("x", vector.Width)...)
		hashes := hasher.Append(nil, &fields, rows)
		for row, id := range index.Append(nil, &fields, rows) {
			key := string(fields.Text(row))
			if distinct[hashes[row]] = true; hashes[row] != hasher.Hash([]byte(key)) {
				t.Fatalf("%q hashes differently in a column", key)
			}
			if _, known := want[key]; !known {
				want[key] = uint32(len(want))
			}
			if id != want[key] || string(index.Key(id)) != key || index.ID([]byte(key)) != id {
				t.Fatalf("%q has number %d, want %d", key, id, want[key])
			}
		}
	}
	if len(distinct) < len(want)-10 {
		t.Errorf("%d keys have only %d hashes", len(want), len(distinct))
	}
	if index.Len() != len(want) || len(index.slots.All) < cachedSlots {
		t.Errorf("%d keys in %d slots, want %d keys in a large table", index.Len(), len(index.slots.All), len(want))
	}
}
