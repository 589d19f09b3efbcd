// Package cases holds what the built-in tasks share in describing their cases.
package cases

import (
	"cmp"
	"runtime"
	"time"

	"github.com/bulkbench/bulkbench/harness"
)

// Threads is how many cores a peer is to use: as many as the strategies get.
func Threads(p harness.Params) int { return cmp.Or(p.Workers, runtime.GOMAXPROCS(0)) }

// SideOf is c with other settings, on its own size unless they name one, for a lesson on a few strategies.
func SideOf(c harness.Case, p harness.Params, budget time.Duration, strategies ...string) harness.Case {
	p.Size = cmp.Or(p.Size, c.Params.Size)
	c.Params, c.Budget, c.Strategies, c.Side = p, budget, strategies, true
	return c
}

// ShapeScale gives the size and the time for each corner case.
func ShapeScale(scale harness.Scale) (size int64, budget time.Duration) {
	return harness.ByScale[int64](scale, 1e6, 64e6, 1e9),
		harness.ByScale(scale, 100*time.Millisecond, 2*time.Second, 25*time.Second)
}
