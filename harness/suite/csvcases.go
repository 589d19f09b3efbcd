package suite

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
)

// csvShape is a kind of input for the tasks that scan one CSV file: groupmax and ticks.
type csvShape struct {
	name string
	// short chooses measurements rather than market data.
	short, sorted bool
	form          datagen.Form
	gzip, pipe    bool
}

// csvLayout describes a CSV file's columns. The value is the only one that is a number.
type csvLayout struct {
	delimiter  rune
	header     bool
	columns    []string
	key, value string
	decimals   bool
}

// csvInput is a shape that has been generated.
type csvInput struct {
	*datagen.Fixture
	csvShape
	csvLayout
	threads int
}

// csvJob adds a task's arguments, peers and right answer to the workload.
type csvJob func(ctx context.Context, in csvInput, w *harness.Workload) error

func (s csvShape) caseOf(job csvJob, p harness.Params, budget time.Duration) harness.Case {
	return harness.Case{Name: s.name, Params: p, Budget: budget,
		Check: func(p harness.Params) error {
			plain, _ := s.describe(0, p)
			return plain.Check()
		},
		Open: func(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
			plain, layout := s.describe(env.Seed, p)
			var spec datagen.File = plain
			if s.gzip {
				spec = datagen.Gzip{Plain: plain}
			}
			f, err := fixture(ctx, env, spec)
			if err != nil {
				return nil, err
			}
			w := workloadOf(f)
			w.Args = []string{f.Path}
			if s.pipe {
				w.Pipe, w.Args, w.Ceiling = true, []string{"-"}, []string{"-"}
			}
			if s.gzip {
				w.Bytes = p.Size // Throughput counts the text, as in the other cases.
			}
			return w, job(ctx, csvInput{f, s, layout, threads(p)}, w)
		},
	}
}

// checkedFile is a fixture that can tell beforehand whether its settings make sense.
type checkedFile interface {
	datagen.File
	Check() error
}

func (s csvShape) describe(seed uint64, p harness.Params) (checkedFile, csvLayout) {
	size := datagen.Size{Bytes: p.Size}
	if s.short {
		m := datagen.Measurements{
			Seed: seed, Size: size, Form: s.form, Sorted: s.sorted,
			Keys: cmp.Or(int(p.Keys), datagen.MeasurementKeys), Skew: *cmp.Or(p.Skew, new(0.0)),
		}
		return m, csvLayout{delimiter: ';', columns: m.Columns(), key: "Name", value: "Value", decimals: true}
	}
	m := datagen.Market{
		Seed: seed, Size: size, Form: s.form,
		Keys: cmp.Or(int(p.Keys), datagen.MarketKeys), Skew: *cmp.Or(p.Skew, new(datagen.MarketSkew)),
	}
	return m, csvLayout{delimiter: ',', header: true, columns: m.Columns(), key: "InstrumentID", value: "Volume"}
}

// atFullSize is c on an input too large for the slow strategies: the best ones meet the peers.
func atFullSize(c harness.Case, size int64, budget time.Duration) harness.Case {
	c.Params.Size, c.Budget, c.Strategies = size, budget, []string{"read=mmap", "read=pread"}
	return c
}

// besidePeers times only the default and the peers on a shape.
func besidePeers(s csvShape, job csvJob, p harness.Params, budget time.Duration) harness.Case {
	c := s.caseOf(job, p, budget)
	c.Strategies = []string{""}
	return c
}

var quotedMarket = csvShape{name: "quoted", form: datagen.Form{Quoted: true}}

// sideOf is c with other settings, on its own size unless they name one, for a lesson on a few strategies.
func sideOf(c harness.Case, p harness.Params, budget time.Duration, strategies ...string) harness.Case {
	p.Size = cmp.Or(p.Size, c.Params.Size)
	c.Params, c.Budget, c.Strategies, c.Side = p, budget, strategies, true
	return c
}

const longKeyPrefix = 200

// shapeScale gives the size and the time for each corner case.
func shapeScale(scale harness.Scale) (size int64, budget time.Duration) {
	return harness.ByScale[int64](scale, 1e6, 64e6, 1e9),
		harness.ByScale(scale, 100*time.Millisecond, 2*time.Second, 25*time.Second)
}

// marketShapes lists the corner cases that both tasks have. Those on the same file come together.
func marketShapes(job csvJob, scale harness.Scale) []harness.Case {
	size, budget := shapeScale(scale)
	plain := func(name string, p harness.Params) harness.Case {
		p.Size = cmp.Or(p.Size, size)
		return csvShape{name: name}.caseOf(job, p, budget)
	}
	cases := []harness.Case{
		plain("1KB", harness.Params{Size: 1e3}),
		plain("1MB", harness.Params{Size: 1e6}),
		plain("cold", harness.Params{Cold: true}),
		plain("one-worker", harness.Params{Workers: 1}),
		plain("many-workers", harness.Params{Workers: 64}),
	}
	for _, shape := range []csvShape{
		{name: "pipe", pipe: true},
		{name: "gzip", gzip: true},
		quotedMarket,
		{name: "line-breaks", form: datagen.Form{LineBreaks: true}},
		{name: "crlf", form: datagen.Form{CRLF: true}},
		{name: "long-keys", form: datagen.Form{KeyPrefix: longKeyPrefix}},
		{name: "very-wide", form: datagen.Form{ExtraColumns: 1000}},
	} {
		cases = append(cases, shape.caseOf(job, harness.Params{Size: size}, budget))
	}
	return cases
}

// ownCSVCases times the strategies on the user's files. No peer runs: the queries rely on knowing the columns.
func ownCSVCases(r harness.Request) []harness.Case {
	return []harness.Case{{
		Name:   "own",
		Budget: harness.ByScale(r.Scale, 2*time.Second, time.Minute, 10*time.Minute),
		Open: func(context.Context, *harness.Env, harness.Params) (*harness.Workload, error) {
			return &harness.Workload{Inputs: r.Inputs, Args: slices.Concat(r.Inputs, r.Flags)}, nil
		},
	}}
}
