package merge

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// copyCeiling is a plain copy. Each worker reads an equal share of the CSV files
// under args[1:], and writes them to a synced file of its own in the folder args[0].
func copyCeiling(ctx context.Context, _ io.Reader, workers int, args []string) error {
	if len(args) < 2 {
		return errors.New("name the output folder, and then the inputs")
	}
	var paths []string
	for _, root := range args[1:] {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || strings.EqualFold(filepath.Ext(path), ".csv")) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	choice := axis.Choice{"fanout": "errgroup"}
	shares := min(blocks.Workers(choice, workers), len(paths))
	return blocks.FanOut.Pick(choice).Each(ctx, shares, shares, func(_, i int) error {
		return cases.Concatenate(ctx, paths[i*len(paths)/shares:(i+1)*len(paths)/shares], filepath.Join(args[0], strconv.Itoa(i)))
	})
}
