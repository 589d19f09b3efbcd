// Package topip holds all that the harness knows of the task topip: its commands, cases, peers and check.
package topip

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

// Task describes topip to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "topip",
		Summary:    "the most frequent addresses in a list or log larger than memory",
		Strategies: topip.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("topip"),
		Sweeps:     []string{"block-size", "keys", "skew", "memory"},
		Cases:      topipCases,
		Shapes:     topipShapes,
		Own: func(r harness.Request) ([]harness.Case, error) {
			if len(r.Inputs) == 0 {
				return nil, errors.New("topip's flags describe your own file: give --input FILE too")
			}
			cases := csvcase.Own(r)
			cases[0].Disk = sizeOfFiles(r.Inputs)
			return cases, nil
		},
		Ceiling: cases.ReadCeiling,
	}
}

// sizeOfFiles passes over those that are missing, which the run itself reports.
func sizeOfFiles(paths []string) (size int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}

// hundredMillionLines is the size of a list that long.
const hundredMillionLines = 1430e6

func topipCases(r harness.Request) []harness.Case {
	unit := harness.ByScale(r.Scale, 70*time.Millisecond, time.Second, 4*time.Second)
	list := addressInput{name: "list"}.caseOf(
		harness.Params{Size: harness.ByScale[int64](r.Scale, 300e3, 20e6, 100e6)}, 16*unit)

	// From the small scale up, there are too many addresses for a map under this cap.
	capped := addressInput{name: "capped"}.caseOf(harness.Params{
		Size:   harness.ByScale[int64](r.Scale, 1e6, 120e6, hundredMillionLines),
		Memory: harness.ByScale[int64](r.Scale, topip.LeastMemory, topip.LeastMemory, 256e6),
	}, harness.ByScale(r.Scale, 6*unit, 10*unit, 20*unit))
	capped.Strategies = []string{"count=strings", "count=integers", "count=sharded", "count=private", "count=buckets", "count=sort", "", "count=twopass"}
	capped.Slices = map[string]int64{sortPeerName: harness.ByScale[int64](r.Scale, 300e3, 20e6, 100e6)}

	// Another size under the same cap shows how time and memory grow.
	grown := cases.SideOf(capped, harness.Params{Size: harness.ByScale[int64](r.Scale, 100e3, 480e6, 10e9), Memory: capped.Params.Memory},
		harness.ByScale(r.Scale, 1*unit, 3*unit, 14*unit), "")
	grown.Slices, grown.Disk = nil, grown.Params.Size/3

	even := cases.SideOf(addressInput{name: "even"}.caseOf(list.Params, 0), harness.Params{Skew: new(0.0)}, unit, "", "count=twopass")

	log := addressInput{name: "log", Addresses: datagen.Addresses{Shape: datagen.AddressLog}}.caseOf(
		harness.Params{Size: harness.ByScale[int64](r.Scale, 1e6, 150e6, 1500e6)}, harness.ByScale(r.Scale, 6*unit, 5*unit, 10*unit))
	log.Strategies = []string{"", "read=bufio", "read=mmap", "parse=netip", "count=private"}

	if r.Scale != harness.Full {
		return []harness.Case{list, even, capped, grown, log}
	}
	long := list
	long.Params.Size, long.Budget = hundredMillionLines, 25*unit
	long.Strategies, long.Slices = []string{"", "read=mmap", "count=twopass"}, capped.Slices
	return []harness.Case{long, capped, list, even, grown, log}
}

func topipShapes(r harness.Request) []harness.Case {
	_, budget := cases.ShapeScale(r.Scale)
	// A line of a list is short, and peers take their time by the line.
	size := harness.ByScale[int64](r.Scale, 250e3, 16e6, 100e6)
	var cases []harness.Case
	add := func(in addressInput, p harness.Params) {
		p.Size = cmp.Or(p.Size, size)
		cases = append(cases, in.caseOf(p, budget))
	}
	shaped := func(name string, a datagen.Addresses) addressInput { return addressInput{name: name, Addresses: a} }
	add(addressInput{name: "1KB"}, harness.Params{Size: 1e3})
	add(addressInput{name: "1MB"}, harness.Params{Size: 1e6})
	add(addressInput{name: "cold"}, harness.Params{Cold: true})
	add(addressInput{name: "one-worker"}, harness.Params{Workers: 1})
	add(addressInput{name: "many-workers"}, harness.Params{Workers: 64})
	add(addressInput{name: "pipe", pipe: true}, harness.Params{})
	add(addressInput{name: "gzip", gzip: true}, harness.Params{})
	add(addressInput{name: "few-keys"}, harness.Params{Keys: 10})
	add(addressInput{name: "many-keys"}, harness.Params{Size: size * 3 / 2, Keys: 2 * size, Skew: new(0.0)})
	add(shaped("crlf", datagen.Addresses{CRLF: true}), harness.Params{})
	add(shaped("sorted", datagen.Addresses{Sorted: true}), harness.Params{})
	add(shaped("one-subnet", datagen.Addresses{Dense: true}), harness.Params{Keys: 1 << 16})
	add(shaped("ipv6", datagen.Addresses{IPv6: 1}), harness.Params{Size: 2 * size})
	add(shaped("mixed-log", datagen.Addresses{Shape: datagen.AddressLog, IPv6: 0.3}), harness.Params{Size: 4 * size})
	add(shaped("very-wide", datagen.Addresses{Shape: datagen.AddressLog, Padding: 8000}), harness.Params{Size: 4 * size})
	add(shaped("line-breaks", datagen.Addresses{Shape: datagen.AddressCSV}), harness.Params{Size: 4 * size})
	return cases
}

// addressInput is a kind of input for topip. Its size, keys and skew come from a case's parameters.
type addressInput struct {
	datagen.Addresses
	name       string
	gzip, pipe bool
}

func (in addressInput) caseOf(p harness.Params, budget time.Duration) harness.Case {
	in.Shape = cmp.Or(in.Shape, datagen.AddressList)
	check := func(p harness.Params) error { return in.describe(0, p).Check() }
	return harness.Case{Name: in.name, Params: p, Budget: budget, Disk: 2 * p.Size, Check: check, Open: in.open}
}

func (in addressInput) describe(seed uint64, p harness.Params) datagen.Addresses {
	in.Seed, in.Size = seed, datagen.Size{Bytes: p.Size}
	in.Keys, in.Skew = int(p.Keys), *cmp.Or(p.Skew, new(datagen.AddressSkew))
	return in.Addresses
}

func (in addressInput) open(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
	in.Addresses = in.describe(env.Seed, p)
	var spec datagen.File = in.Addresses
	if in.gzip {
		spec = datagen.Gzip{Plain: spec}
	}
	f, err := cases.Fixture(ctx, env, spec)
	if err != nil {
		return nil, err
	}
	w := cases.WorkloadOf(f)
	if w.Want, err = os.ReadFile(f.Answers.Path(datagen.TopAddresses)); err != nil {
		return nil, err
	}
	w.Args, w.Peers = []string{f.Path}, in.peers(ctx, f.Path, p, w.Want)
	if in.pipe {
		w.Pipe, w.Args, w.Ceiling = true, []string{"-"}, []string{"-"}
	}
	if in.gzip {
		w.Bytes = p.Size // Throughput counts the text, as in the other cases.
	}
	if in.Shape == datagen.AddressCSV {
		w.Args = append(w.Args, "--delimiter", ",", "--field", "3")
	}
	if p.Workers > runtime.GOMAXPROCS(0) {
		w.Notes = []string{"topip uses more workers than cores only on large inputs, where each would get 64 blocks, " +
			"so it may have run fewer than were asked for; the peers were asked for all of them"}
	}
	if p.Memory == 0 {
		w.Args = append(w.Args, "--memory", "16GB") // no cap to speak of, as for the peers
	}
	return w, nil
}
