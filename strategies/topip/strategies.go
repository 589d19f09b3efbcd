package topip

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// parse is the axis of how text becomes an address.
var parse = axis.Of[func() address.Parser]{Name: "parse", Values: []axis.Value[func() address.Parser]{
	{Name: "netip", Impl: address.NetIP},
	{Name: "swar", Impl: address.SWAR},
	{Name: "simd", Impl: address.SIMD},
}}

// A counter is a value of the count axis.
type counter struct {
	// count scans the input, and offers the job's ranking each address that may
	// belong there, once, with its whole count. It may use the budget's counting share.
	count func(ctx context.Context, j *job) error
	// offHeap says that it keeps that share in slabs, where the garbage collector cannot see it.
	offHeap bool
}

// count is the axis of how addresses are counted.
var count = axis.Of[counter]{Name: "count", Values: []axis.Value[counter]{
	{Name: "strings", Impl: counter{count: countStrings}},
	{Name: "integers", Impl: counter{count: countIntegers}},
	{Name: "sharded", Impl: counter{count: countSharded}},
	{Name: "private", Impl: counter{count: countPrivate}},
	{Name: "buckets", Impl: counter{count: countBuckets}},
	{Name: "sort", Impl: counter{count: countSorted, offHeap: true}},
	{Name: "partitions", Impl: counter{count: countPartitions, offHeap: true}},
	{Name: "twopass", Impl: counter{count: countTwoPass, offHeap: true}},
}}

// Strategies returns the ways of doing the job.
func Strategies() axis.Space {
	const best = "read=pread/fanout=errgroup/parse=simd/count=partitions"
	return axis.Space{
		Axes: []axis.Axis{blocks.Read, blocks.FanOut, parse, count},
		Best: best,
		Ladder: []string{
			"read=bufio/fanout=serial/parse=netip/count=strings",
			"read=bufio/fanout=serial/parse=netip/count=integers",
			"read=pread/fanout=errgroup/parse=netip/count=private",
			"read=pread/fanout=errgroup/parse=netip/count=partitions",
			"read=pread/fanout=errgroup/parse=swar/count=partitions",
			best,
		},
	}
}
