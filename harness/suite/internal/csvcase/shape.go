// Package csvcase describes the cases of the tasks that scan CSV files.
package csvcase

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
)

// Shape is a kind of input for the tasks that scan one CSV file: groupmax and ticks.
type Shape struct {
	Name string
	// Short chooses measurements rather than market data.
	Short, Sorted bool
	Form          datagen.Form
	Gzip, Pipe    bool
}

// Layout describes a CSV file's columns. The value is the only one that is a number.
type Layout struct {
	Delimiter  rune
	Header     bool
	Columns    []string
	Key, Value string
	Decimals   bool
}

// Input is a shape that has been generated.
type Input struct {
	*datagen.Fixture
	Shape
	Layout
	Threads int
}

// Job adds a task's arguments, peers and right answer to the workload.
type Job func(ctx context.Context, in Input, w *harness.Workload) error

func (s Shape) CaseOf(job Job, p harness.Params, budget time.Duration) harness.Case {
	return harness.Case{Name: s.Name, Params: p, Budget: budget,
		Check: func(p harness.Params) error {
			plain, _ := s.describe(0, p)
			return plain.Check()
		},
		Open: func(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
			plain, layout := s.describe(env.Seed, p)
			var spec datagen.File = plain
			if s.Gzip {
				spec = datagen.Gzip{Plain: plain}
			}
			f, err := cases.Fixture(ctx, env, spec)
			if err != nil {
				return nil, err
			}
			w := cases.WorkloadOf(f)
			w.Args = []string{f.Path}
			if s.Pipe {
				w.Pipe, w.Args, w.Ceiling = true, []string{"-"}, []string{"-"}
			}
			if s.Gzip {
				w.Bytes = p.Size // Throughput counts the text, as in the other cases.
			}
			return w, job(ctx, Input{f, s, layout, cases.Threads(p)}, w)
		},
	}
}

// checkedFile is a fixture that can tell beforehand whether its settings make sense.
type checkedFile interface {
	datagen.File
	Check() error
}

func (s Shape) describe(seed uint64, p harness.Params) (checkedFile, Layout) {
	size := datagen.Size{Bytes: p.Size}
	if s.Short {
		m := datagen.Measurements{
			Seed: seed, Size: size, Form: s.Form, Sorted: s.Sorted,
			Keys: cmp.Or(int(p.Keys), datagen.MeasurementKeys), Skew: *cmp.Or(p.Skew, new(0.0)),
		}
		return m, Layout{Delimiter: ';', Columns: m.Columns(), Key: "Name", Value: "Value", Decimals: true}
	}
	m := datagen.Market{
		Seed: seed, Size: size, Form: s.Form,
		Keys: cmp.Or(int(p.Keys), datagen.MarketKeys), Skew: *cmp.Or(p.Skew, new(datagen.MarketSkew)),
	}
	return m, Layout{Delimiter: ',', Header: true, Columns: m.Columns(), Key: "InstrumentID", Value: "Volume"}
}

// AtFullSize is c on an input too large for the slow strategies: the best ones meet the peers.
func AtFullSize(c harness.Case, size int64, budget time.Duration) harness.Case {
	c.Params.Size, c.Budget, c.Strategies = size, budget, []string{"read=mmap", "read=pread"}
	return c
}

// BesidePeers times only the default and the peers on a shape.
func BesidePeers(s Shape, job Job, p harness.Params, budget time.Duration) harness.Case {
	c := s.CaseOf(job, p, budget)
	c.Strategies = []string{""}
	return c
}

var QuotedMarket = Shape{Name: "quoted", Form: datagen.Form{Quoted: true}}

const LongKeyPrefix = 200

// MarketShapes lists the corner cases that both tasks have. Those on the same file come together.
func MarketShapes(job Job, scale harness.Scale) []harness.Case {
	size, budget := cases.ShapeScale(scale)
	plain := func(name string, p harness.Params) harness.Case {
		p.Size = cmp.Or(p.Size, size)
		return Shape{Name: name}.CaseOf(job, p, budget)
	}
	cases := []harness.Case{
		plain("1KB", harness.Params{Size: 1e3}),
		plain("1MB", harness.Params{Size: 1e6}),
		plain("cold", harness.Params{Cold: true}),
		plain("one-worker", harness.Params{Workers: 1}),
		plain("many-workers", harness.Params{Workers: 64}),
	}
	for _, shape := range []Shape{
		{Name: "pipe", Pipe: true},
		{Name: "gzip", Gzip: true},
		QuotedMarket,
		{Name: "line-breaks", Form: datagen.Form{LineBreaks: true}},
		{Name: "crlf", Form: datagen.Form{CRLF: true}},
		{Name: "long-keys", Form: datagen.Form{KeyPrefix: LongKeyPrefix}},
		{Name: "very-wide", Form: datagen.Form{ExtraColumns: 1000}},
	} {
		cases = append(cases, shape.CaseOf(job, harness.Params{Size: size}, budget))
	}
	return cases
}

// Own times the strategies on the user's files. No peer runs: the queries rely on knowing the columns.
func Own(r harness.Request) []harness.Case {
	return []harness.Case{{
		Name:   "own",
		Budget: harness.ByScale(r.Scale, 2*time.Second, time.Minute, 10*time.Minute),
		Open: func(context.Context, *harness.Env, harness.Params) (*harness.Workload, error) {
			return &harness.Workload{Inputs: r.Inputs, Args: slices.Concat(r.Inputs, r.Flags)}, nil
		},
	}}
}
