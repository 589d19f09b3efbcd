package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cluster"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// addSweepFlags adds a list flag for each parameter. Those that the task lacks are hidden, and the plan refuses them.
func addSweepFlags(flags *pflag.FlagSet, s *harness.Sweep, task harness.Task) {
	sizes := "generate inputs of each size in `LIST`, such as 100MB,1GB"
	if task.SizeInRows {
		sizes = "generate inputs of each number of rows in `LIST`, such as 100k,1M"
	}
	flags.Var(listOf(&s.Size, amount[int64]), "size", sizes)
	flags.Var(listOf(&s.Workers, amount[int]), "workers", "use each number of workers in `LIST`")
	addMachineSweepFlags(flags, s)
	flags.Var(listOf(&s.BlockSize, sweptBlockSize), "block-size", "read blocks of each size in `LIST`")
	flags.Var(listOf(&s.BatchSize, amount[int]), "batch-size", "send batches of each number of rows in `LIST`")
	flags.Var(listOf(&s.Keys, amount[int64]), "keys", "generate inputs with each number of distinct keys in `LIST`")
	flags.Var(listOf(&s.Skew, skew), "skew", "generate inputs with each skew in `LIST`: 0 is even, 1 is like words in a text")
	for _, name := range []string{"block-size", "batch-size", "keys", "skew"} {
		flags.Lookup(name).Hidden = !slices.Contains(task.Sweeps, name)
	}
}

// addMachineSweepFlags adds the parameters that need no help from the contenders.
func addMachineSweepFlags(flags *pflag.FlagSet, s *harness.Sweep) {
	flags.Var(listOf(&s.Cold, isCold), "cache", "start each run with the page cache hot, cold, or both as a `LIST`")
	flags.Var(listOf(&s.Memory, amount[int64]), "memory", "cap every contender's memory at each size in `LIST`")
}

// list is a flag that holds values parted by commas.
type list[T any] struct {
	values *[]T
	parse  func(string) (T, error)
}

func listOf[T any](values *[]T, parse func(string) (T, error)) list[T] { return list[T]{values, parse} }

func (list[T]) Type() string   { return command.ListType }
func (list[T]) String() string { return "" }

func (l list[T]) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		value, err := l.parse(strings.TrimSpace(item))
		if err != nil {
			return err
		}
		*l.values = append(*l.values, value)
	}
	return nil
}

// amount reads a size or a count, with or without a prefix such as k, M or Gi.
func amount[T int | int64](text string) (T, error) {
	var n command.ByteSize
	if err := n.Set(text); err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a positive amount such as 8, 100k or 256MB", text)
	}
	return T(n), nil
}

func sweptBlockSize(text string) (int64, error) {
	size, err := amount[int64](text)
	if size > blocks.MaxBlockSize {
		return 0, fmt.Errorf("%s is above the largest block, %s", text, humanize.IBytes(blocks.MaxBlockSize))
	}
	return size, err
}

func skew(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a number of 0 or more", text)
	}
	return value, nil
}

func isCold(text string) (bool, error) {
	if text != "hot" && text != "cold" {
		return false, fmt.Errorf("%q is neither hot nor cold", text)
	}
	return text == "cold", nil
}

func engineName(text string) (string, error) {
	_, err := cluster.Find(text)
	return text, err
}
