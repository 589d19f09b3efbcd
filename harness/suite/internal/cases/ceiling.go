package cases

import (
	"context"
	"io"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// ReadCeiling is the ceiling of a task that scans files: it finds their lines and does nothing with them.
func ReadCeiling(ctx context.Context, stdin io.Reader, workers int, paths []string) error {
	plan, err := blocks.NewPlan(axis.Choice{"read": "mmap", "fanout": "errgroup"}, workers, 0)
	if err != nil {
		return err
	}
	for _, path := range paths {
		source := blocks.File(path)
		if path == "-" {
			source = blocks.Stream("standard input", stdin)
		}
		if err := readLines(ctx, source, plan); err != nil {
			return err
		}
	}
	return nil
}

func readLines(ctx context.Context, source blocks.Source, plan blocks.Plan) error {
	in, err := blocks.Open(ctx, source, "")
	if err != nil {
		return err
	}
	defer in.Close()
	return in.Scan(ctx, plan, blocks.Lines, func(int, *blocks.Block) error { return nil })
}
