package cases

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// The way of a ceiling that bypasses the page cache.
const direct = "direct"

// setReadCeilings enters the plain ways of reading w.Args, which are the inputs.
// Only a file that is read as it lies has more than one.
func setReadCeilings(w *harness.Workload, p harness.Params, seekable bool) {
	by := func(way string) []string { return slices.Concat([]string{way}, w.Args) }
	switch {
	case !seekable:
		w.Ceiling = by("pread")
	case p.Cold:
		w.Ceiling, w.Ceilings = by("bufio"), map[string][]string{"pread": by("pread"), direct: by(direct)}
	default:
		w.Ceiling, w.Ceilings = by("mmap"), map[string][]string{"pread": by("pread")}
	}
}

// ReadCeiling is the ceiling of a task that scans files: it finds their lines and does nothing
// with them. Its arguments are "direct" or a value of the read axis, and then the inputs.
func ReadCeiling(ctx context.Context, stdin io.Reader, workers int, args []string) error {
	if len(args) < 2 {
		return errors.New("name the way of reading, and then the inputs")
	}
	way, source := args[0], blocks.Files(args[1:]...)
	if args[1] == "-" {
		source = blocks.Stream("standard input", stdin)
	}
	inputs, err := blocks.ListInputs(source, blocks.ListOptions{})
	if err != nil {
		return err
	}
	plan, err := blocks.NewPlan(axis.Choice{"read": strings.Replace(way, direct, "pread", 1), "fanout": "errgroup"}, workers, 0)
	if err != nil {
		return err
	}
	return inputs.Each(ctx, plan, func(i int, source blocks.Source, plan blocks.Plan) error {
		if way == direct && inputs.IsFile(i) {
			folder, name := inputs.Split(i)
			return readDirect(ctx, folder+name)
		}
		return readLines(ctx, source, plan)
	})
}

func readLines(ctx context.Context, source blocks.Source, plan blocks.Plan) error {
	in, err := blocks.Open(ctx, source, "")
	if err != nil {
		return err
	}
	defer in.Close()
	return in.Scan(ctx, plan, blocks.Lines, func(int, *blocks.Block) error { return nil })
}

// readDirect keeps the disk's queue full, and does not even look at the bytes.
func readDirect(ctx context.Context, path string) error {
	const readsInFlight = 8
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	bypassCache(file)
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range readsInFlight {
		group.Go(func() error {
			buffer := directBuffer()
			for ctx.Err() == nil {
				offset := taken.Add(directSize) - directSize
				if offset >= info.Size() {
					return nil
				}
				// Once it has the file's last byte, ReadAt fails by asking for more.
				if n, err := file.ReadAt(buffer, offset); err != nil && offset+int64(n) < info.Size() {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
