// Package merge joins many CSV files into one with a single header.
//
// Every file's header is checked. If it is the first file's, byte for byte, the
// rest of the file is copied without being taken apart. The same columns in
// another form are rewritten, and other columns are an error.
//
// [ToFile] and [ToWriter] make one output; [Each] makes one for every folder of a tree.
package merge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/outfile"
	"github.com/bulkbench/bulkbench/strategies/records"
)

var (
	// ErrNoInput marks a merge that found no file to read.
	ErrNoInput = blocks.ErrNoInput
	// ErrColumns marks a file whose columns are not those of the first file.
	ErrColumns = records.ErrColumnsDiffer
	// ErrCutOff marks a file that ends in the middle of a row.
	ErrCutOff = form.ErrCutOff
	// ErrEncodings marks a mix of UTF-8 with text that is not.
	ErrEncodings = form.ErrEncodings
)

// Options adjusts a merge. The zero value uses the best strategy on every core.
type Options struct {
	// Strategy is a name from [Strategies].
	Strategy string
	Workers  int

	// Format describes every input. A merge reads no numbers and skips no bad rows.
	Format records.Format
	// KeepOrder takes the paths as they are given, which is also what happens if one is a pipe.
	// The files of a folder are still in natural order.
	KeepOrder bool
	// Union accepts files with other columns. The output has them all, with blanks where a file lacks one.
	Union bool
	// Check validates every row, also of the files that are copied as they are.
	Check bool

	// Force replaces an output that exists. Resume makes [Each] leave it, and go on.
	Force, Resume bool
	// Stdin, if set, is what the path "-" stands for.
	Stdin io.Reader
}

// Validate reports options that no input could meet.
func (o Options) Validate() error {
	switch {
	case o.Union && o.Format.NoHeader:
		return option.Invalidf("%v matches columns by name, so it cannot go with %v", option.Name("Union"), option.Name("NoHeader"))
	case o.Force && o.Resume:
		return option.Invalidf("%v replaces outputs and %v keeps them; choose one", option.Name("Force"), option.Name("Resume"))
	case o.Format.SkipBad:
		return option.Invalidf("a merge keeps every row, so it cannot go with %v", option.Name("SkipBad"))
	}
	return cmp.Or(option.AtMost("Workers", o.Workers, blocks.MaxWorkers), o.Format.Validate())
}

// Result describes a finished merge.
type Result struct {
	// Files counts the inputs, and Rewritten those whose rows were not copied as they are.
	Files     int `json:"files"`
	Rewritten int `json:"rewritten"`
	// Bytes is the size of the output.
	Bytes int64 `json:"bytes"`
	// Notices holds what the user should know, such as a system call that was refused.
	Notices []option.Message `json:"-"`
	// Strategy is the full name of what ran.
	Strategy string `json:"-"`
}

// ToFile merges the files at paths, and the .csv files of the folders and zip
// archives among them, in natural order. The output appears whole or not at all.
func ToFile(ctx context.Context, paths []string, path string, opts Options) (Result, error) {
	m, err := newMerger(opts)
	if err != nil {
		return Result{}, err
	}
	defer m.close()
	existing, _ := os.Stat(path) // Creating the output reports any trouble with it.
	inputs, err := opts.list(paths, existing)
	if err != nil {
		return Result{}, err
	}
	return m.toFile(ctx, inputs, new(outfile.Series), path, m.workers)
}

// ToWriter is like [ToFile], but after an error w may hold part of the output.
func ToWriter(ctx context.Context, paths []string, w io.Writer, opts Options) (Result, error) {
	m, err := newMerger(opts)
	if err != nil {
		return Result{}, err
	}
	defer m.close()
	inputs, err := opts.list(paths, regularFile(w))
	if err != nil {
		return Result{}, err
	}
	return m.merge(ctx, inputs, &output{writer: w}, m.workers)
}

var csvFiles = []string{".csv"}

// list finds the files that paths stand for. Output describes the output file, if that exists.
func (o Options) list(paths []string, output fs.FileInfo) (*blocks.List, error) {
	var sources []blocks.Source
	for i, path := range paths {
		if path != "-" || o.Stdin == nil {
			sources = append(sources, blocks.File(path))
		} else if slices.Index(paths, "-") == i {
			sources = append(sources, blocks.Stream("standard input", o.Stdin))
		}
	}
	inputs, err := blocks.ListInputs(blocks.Join(sources...), blocks.ListOptions{Extensions: csvFiles, Mention: true, Sort: !o.KeepOrder, Output: output})
	if errors.Is(err, ErrNoInput) {
		err = option.Errorf("%w, or use %v to look in the folders below", err, option.Name("Each"))
	}
	return inputs, err
}

// regularFile describes the regular file that w writes to, or returns nil.
func regularFile(w io.Writer) fs.FileInfo {
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}
