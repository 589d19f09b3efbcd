package shortlist

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKeepsTheFirst(t *testing.T) {
	items := rand.New(rand.NewPCG(1, 2)).Perm(50_000)
	sorted := slices.Sorted(slices.Values(items))
	for limit, want := range map[int][]int{0: sorted, 1: sorted[:1], 7: sorted[:7], 20_000: sorted[:20_000], 1 << 30: sorted} {
		list := New(limit, cmp.Compare[int])
		for _, item := range items {
			list.Add(item)
		}
		if got := list.Sorted(); !slices.Equal(got, want) {
			t.Errorf("limit %d: got %d items, starting with %v", limit, len(got), got[:1])
		}
	}
}
