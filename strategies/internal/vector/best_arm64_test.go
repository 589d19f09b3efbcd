//go:build !purego

package vector

import "testing"

// Every arm64 processor that Go runs on has NEON, so the other tests must not pass on the portable code alone.
func TestNEONIsChosen(t *testing.T) {
	if Best().Tier != TierNEON {
		t.Errorf("the best tier is %d", Best().Tier)
	}
}
