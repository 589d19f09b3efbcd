package groupmax

import (
	"testing"

	"github.com/bulkbench/bulkbench/strategies/records"
)

func TestGrowingWinnerLeavesLittleBehind(t *testing.T) {
	var set winners
	var at ref
	text := make([]byte, 20_000)
	for size := range text {
		at = set.offer(at, &entrant{nearest: float64(size), key: []byte("k"), row: text[:size+1]}, records.Notation{})
	}
	used := 0
	for _, page := range set.pages {
		used += 8 * len(page)
	}
	if w := set.at(at); set.count != 1 || string(w.key()) != "k" || len(w.row()) != len(text) || used > 6*len(text) {
		t.Errorf("%d winners take %d bytes, and the row has %d", set.count, used, len(w.row()))
	}
}
