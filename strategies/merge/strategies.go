package merge

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A method writes the header and every input's rows to the output.
type method func(ctx context.Context, j *job) error

func copyAxis() axis.Of[method] {
	return axis.Of[method]{Name: "copy", Values: []axis.Value[method]{
		{Name: "csv", Impl: appending(copyRecords)},
		{Name: "lines", Impl: appending(copyLines)},
		{Name: "blocks", Impl: appending(copyBlocks)},
		{Name: "mmap", Impl: appending(copyMapped)},
		{Name: "sendfile", Impl: appending(inKernel("sendfile", sendfile)), Unavailable: needsLinux},
		{Name: "copy_file_range", Impl: appending(inKernel("copy_file_range", copyFileRange)), Unavailable: needsLinux},
		{Name: "offsets", Impl: copyAtOffsets},
		{Name: "direct", Impl: copyDirect, Unavailable: needsLinux},
	}}
}

// Strategies lists the ways to merge. The copy axis is how the rows of a file
// in the first file's form get to the output; all of them compare headers and
// rewrite other forms alike. The fan-out axis spreads devices over the workers,
// and for the last two ways of copying also the files of one output.
func Strategies() axis.Space {
	ladder := []string{
		"copy=csv/fanout=serial",
		"copy=lines/fanout=serial",
		"copy=blocks/fanout=serial",
		"copy=blocks/fanout=errgroup",
		"copy=offsets/fanout=errgroup",
	}
	if needsLinux == "" {
		ladder = append(ladder, "copy=direct/fanout=errgroup")
	}
	return axis.Space{Axes: []axis.Axis{copyAxis(), blocks.FanOut}, Optional: []axis.Axis{blocks.Inflate}, Best: ladder[len(ladder)-1], Ladder: ladder}
}
