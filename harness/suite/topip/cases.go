package topip

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

// hundredMillionLines is the size of a list that long.
const hundredMillionLines = 1430e6

// addresses takes the size, keys and skew from a case's parameters, and the rest from a.
func addresses(name string, a datagen.Addresses) cases.File {
	a.Shape = cmp.Or(a.Shape, datagen.AddressList)
	return cases.File{Name: name, Prepare: prepare, Describe: func(seed uint64, p harness.Params) datagen.File {
		a.Seed, a.Size = seed, datagen.Size{Bytes: p.Size}
		a.Keys, a.Skew = int(p.Keys), *cmp.Or(p.Skew, new(datagen.AddressSkew))
		return a
	}}
}

func usualCases(r harness.Request) []harness.Case {
	scale := r.Scale
	list := addresses("list", datagen.Addresses{}).Case(
		harness.Params{Size: harness.ByScale[int64](scale, 300e3, 280e6, 100e6)}, cases.Seconds(scale, 14, 80))

	// From the small scale up, there are too many addresses for a map under this cap.
	capped := addresses("capped", datagen.Addresses{}).Case(harness.Params{
		Size:   harness.ByScale[int64](scale, 300e3, 280e6, hundredMillionLines),
		Memory: harness.ByScale[int64](scale, topip.LeastMemory, topip.LeastMemory, 256e6),
	}, cases.Seconds(scale, 4, 120))
	capped.Strategies = []string{"count=private", "count=buckets", "count=sort", "", "count=twopass"}
	capped.Disk = capped.Params.Size

	log := addresses("log", datagen.Addresses{Shape: datagen.AddressLog}).Case(
		harness.Params{Size: harness.ByScale[int64](scale, 1e6, 500e6, 1500e6)}, cases.Seconds(scale, 5, 50))

	if scale != harness.Full {
		const slow, slower = 20e6, 4e6
		list.Slices = map[string]int64{
			harness.NaiveName: slower, "count=strings": slower, sortPeerName: slower,
			"count=integers": slow, "count=sharded": slow, "count=private": slow, "count=buckets": slow, "count=sort": slow,
			"parse=netip": slow, "parse=swar": slow, "fanout=serial": slow, "read=direct": slow,
		}
		capped.Slices = map[string]int64{"count=buckets": slow, "count=sort": slow}
		capped.Side = true // No engine runs in so little memory. They meet the full scale's cap.
		log.Slices = map[string]int64{sortPeerName: slow}
		return []harness.Case{list, capped, cases.Only(log, "")}
	}

	capped.Strategies = append([]string{"count=strings", "count=integers", "count=sharded"}, capped.Strategies...)
	capped.Slices = map[string]int64{sortPeerName: list.Params.Size}
	long := cases.Only(list, "", "read=mmap", "count=twopass")
	long.Params.Size, long.Budget, long.Slices = hundredMillionLines, 100*time.Second, capped.Slices
	even := cases.SideOf(list, harness.Params{Skew: new(0.0)}, 4*time.Second, "", "count=twopass")
	even.Name = "even"
	// Another size under the same cap shows how time and memory grow.
	grown := cases.SideOf(capped, harness.Params{Size: 10e9, Memory: capped.Params.Memory}, time.Minute, "")
	grown.Disk = grown.Params.Size / 3
	return []harness.Case{long, capped, list, even, grown, cases.Only(log, "", "read=bufio", "read=mmap", "parse=netip", "count=private")}
}

func shapes(r harness.Request) []harness.Case {
	_, budget := cases.ShapeScale(r.Scale)
	// A line of a list is short, and peers take their time by the line.
	size := harness.ByScale[int64](r.Scale, 250e3, 16e6, 100e6)
	shaped := func(name string, a datagen.Addresses, p harness.Params) harness.Case {
		p.Size = cmp.Or(p.Size, size)
		return addresses(name, a).Case(p, budget)
	}
	return append(addresses("", datagen.Addresses{}).UsualShapes(size, budget),
		shaped("few-keys", datagen.Addresses{}, harness.Params{Keys: 10}),
		shaped("many-keys", datagen.Addresses{}, harness.Params{Size: size * 3 / 2, Keys: 2 * size, Skew: new(0.0)}),
		shaped("crlf", datagen.Addresses{CRLF: true}, harness.Params{}),
		shaped("sorted", datagen.Addresses{Sorted: true}, harness.Params{}),
		shaped("one-subnet", datagen.Addresses{Dense: true}, harness.Params{Keys: 1 << 16}),
		shaped("ipv6", datagen.Addresses{IPv6: 1}, harness.Params{Size: 2 * size}),
		shaped("mixed-log", datagen.Addresses{Shape: datagen.AddressLog, IPv6: 0.3}, harness.Params{Size: 4 * size}),
		shaped("very-wide", datagen.Addresses{Shape: datagen.AddressLog, Padding: 8000}, harness.Params{Size: 4 * size}),
		shaped("line-breaks", datagen.Addresses{Shape: datagen.AddressCSV}, harness.Params{Size: 4 * size}),
	)
}

func prepare(ctx context.Context, in cases.Input, w *harness.Workload) (err error) {
	a := in.Spec.(datagen.Addresses)
	if a.Shape == datagen.AddressCSV {
		w.Args = append(w.Args, "--delimiter=,", "--field=3")
	}
	if in.Params.Workers > runtime.GOMAXPROCS(0) {
		w.Notes = []string{"topip uses more workers than cores only on large inputs, where each would get 64 blocks, " +
			"so it may have run fewer than were asked for; the peers were asked for all of them"}
	}
	if in.Plain() && a.Shape == datagen.AddressList {
		w.Naive, w.NaiveAnswer = []string{in.Path}, cases.Accept("topip", w, sameRanking)
	}
	w.Peers = fixturePeers(ctx, w, engines.Generated(in), a)
	w.Want, err = in.Answer(datagen.TopAddresses)
	return err
}
