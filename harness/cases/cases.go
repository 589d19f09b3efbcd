// Package cases helps a task to describe its cases: generated inputs from the
// cache, ceilings, and checks for peers that print the answer in their own way.
package cases

import (
	"cmp"
	"context"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/harness"
)

// Threads is how many cores a peer is to use: as many as the strategies get.
func Threads(p harness.Params) int { return cmp.Or(p.Workers, runtime.GOMAXPROCS(0)) }

// Seconds returns a case's budget, given those of the default and the full scale.
// A smoke run takes no more samples than it must.
func Seconds(scale harness.Scale, small, full float64) time.Duration {
	return time.Duration(harness.ByScale(scale, 0.3, small, full) * float64(time.Second))
}

// SideOf is c with other settings, on its own size unless they name one, for a lesson on a few strategies.
func SideOf(c harness.Case, p harness.Params, budget time.Duration, strategies ...string) harness.Case {
	p.Size = cmp.Or(p.Size, c.Params.Size)
	c.Params, c.Budget, c.Side, c.Slices, c.Questions = p, budget, true, nil, nil
	return Only(c, strategies...)
}

// Only is c with just these strategies beside its peers. It has no ladder, and so no naive program.
func Only(c harness.Case, strategies ...string) harness.Case {
	open := c.Open
	c.Strategies = strategies
	c.Open = func(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
		w, err := open(ctx, env, p)
		if err == nil {
			w.Naive = nil
		}
		return w, err
	}
	return c
}

// ShapeScale gives the size and the time for each corner case.
func ShapeScale(scale harness.Scale) (size int64, budget time.Duration) {
	return harness.ByScale[int64](scale, 1e6, 64e6, 1e9), Seconds(scale, 2, 25)
}

// FlagValues holds the values that each flag was given, by its name without the dashes.
type FlagValues map[string][]string

// Flags takes [harness.Request.Flags] apart.
func Flags(r harness.Request) FlagValues {
	values := FlagValues{}
	for _, flag := range r.Flags {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		values[name] = append(values[name], value)
	}
	return values
}

// Text is a flag's last value, or empty if it was not given.
func (f FlagValues) Text(name string) string {
	if len(f[name]) == 0 {
		return ""
	}
	return f[name][len(f[name])-1]
}

// Number is a flag's last value, or zero if it was not given.
func (f FlagValues) Number(name string) int {
	n, _ := strconv.ParseInt(f.Text(name), 0, 0) // The command line has checked it.
	return int(n)
}

// On reports whether a switch is set.
func (f FlagValues) On(name string) bool {
	on, _ := strconv.ParseBool(f.Text(name))
	return on
}
