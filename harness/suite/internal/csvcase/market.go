// Package csvcase holds what the tasks that scan CSV files share: the generators' flags, and the cases on market data.
package csvcase

import (
	"cmp"
	"context"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

// The sizes of the market data at the default scale. Both tasks use the same files.
const (
	// MarketSize keeps the fastest strategies busy for 150 ms on two cores.
	MarketSize = 1600e6
	// MediumSlice and the smaller ones take the slower strategies about 100 ms.
	MediumSlice = 500e6
	SmallSlice  = 100e6
	TinySlice   = 25e6
)

// LongKeyPrefix is how many bytes the keys of a "long-keys" shape share.
const LongKeyPrefix = 200

// Prepare is a task's part of a [cases.File].
type Prepare = func(ctx context.Context, in cases.Input, w *harness.Workload) error

// Market describes the cases on market data in one form.
func Market(name string, form datagen.Form, prepare Prepare) cases.File {
	return cases.File{Name: name, Prepare: prepare, Describe: func(seed uint64, p harness.Params) datagen.File {
		return datagen.Market{
			Seed: seed, Size: datagen.Size{Bytes: p.Size}, Form: form,
			Keys: cmp.Or(int(p.Keys), datagen.MarketKeys), Skew: *cmp.Or(p.Skew, new(datagen.MarketSkew)),
		}
	}}
}

// MarketTable describes generated market data to the engines.
func MarketTable(in cases.Input, used map[string]engines.Type) engines.Table {
	market := in.Spec.(datagen.Market)
	return engines.GeneratedTable(in, market.Form, market.Columns(), used)
}

// AtFullSize is c on an input too large for the slow strategies: the ways of reading meet the peers.
func AtFullSize(c harness.Case, size int64, budget time.Duration) harness.Case {
	c.Params.Size, c.Budget, c.Questions = size, budget, nil
	return cases.Only(c, "", "read=mmap", "read=pread")
}

// MarketShapes lists the corner cases on market data.
func MarketShapes(prepare Prepare, scale harness.Scale) []harness.Case {
	size, budget := cases.ShapeScale(scale)
	written := func(name string, form datagen.Form) harness.Case {
		return Market(name, form, prepare).Case(harness.Params{Size: size}, budget)
	}
	return append(Market("", datagen.Form{}, prepare).UsualShapes(size, budget),
		written("quoted", datagen.Form{Quoted: true}),
		written("line-breaks", datagen.Form{LineBreaks: true}),
		written("crlf", datagen.Form{CRLF: true}),
		written("long-keys", datagen.Form{KeyPrefix: LongKeyPrefix}),
		written("very-wide", datagen.Form{ExtraColumns: 1000}),
	)
}
