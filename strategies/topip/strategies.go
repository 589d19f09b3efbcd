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

// A method is a value of the count axis.
type method struct {
	// count scans the input. It may use the budget's counting share, until the job's release.
	count func(ctx context.Context, j *job) (report, error)
	// offHeap says that it keeps that share in slabs, where the garbage collector cannot see it.
	offHeap bool
}

// A report ends the counting. It offers a ranking each address that may belong there, once, with its whole count.
type report func(ctx context.Context, to *ranking) error

// count is the axis of how addresses are counted.
var count = axis.Of[method]{Name: "count", Values: []axis.Value[method]{
	{Name: "strings", Impl: method{count: countStrings}},
	{Name: "integers", Impl: method{count: countIntegers}},
	{Name: "sharded", Impl: method{count: countSharded}},
	{Name: "private", Impl: method{count: countPrivate}},
	{Name: "buckets", Impl: method{count: countBuckets}},
	{Name: "sort", Impl: method{count: countSorted, offHeap: true}},
	{Name: "partitions", Impl: method{count: countPartitions, offHeap: true}},
	{Name: "twopass", Impl: method{count: countTwoPass, offHeap: true}},
}}

// Strategies returns the ways of doing the job.
func Strategies() axis.Space {
	const best = "read=auto/fanout=errgroup/parse=simd/count=partitions"
	return axis.Space{
		Axes:     []axis.Axis{blocks.Read, blocks.FanOut, parse, count},
		Optional: []axis.Axis{blocks.Inflate},
		Best:     best,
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
