// Package merge joins many CSV files into one with a single header.
//
// Every file's header is checked. If it is the first file's, byte for byte, the
// rest of the file is copied without being parsed. The same columns in another
// form are rewritten, and other columns are an error.
//
// [ToFile] and [ToWriter] make one output; [Each] makes one for every folder of a tree.
package merge

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/bulkbench/bulkbench/strategies/outfile"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// ErrNoInput marks a merge that found no file to read.
var ErrNoInput = errors.New("no .csv files to merge")

// Options adjusts a merge. The zero value uses the best strategy on every core.
type Options struct {
	// Strategy is a name from [Strategies].
	Strategy string
	Workers  int

	// KeepOrder takes the paths as they are given, which is also what happens if one is a pipe.
	// The files of a folder are still in natural order.
	KeepOrder bool
	// Union accepts files with other columns. The output has them all, with blanks where a file lacks one.
	Union bool
	// Check validates every row, also of the files that are copied as they are.
	Check bool
	// NoHeader says that every row is data. Header says that each file's first
	// row is its header, even if it looks like a title or like data.
	NoHeader, Header bool
	// Delimiter is the character between fields in all files. Zero finds each file's own.
	Delimiter byte
	// Skip is the number of lines to pass over at the start of each file.
	Skip int

	// Force replaces an output that exists. Resume makes [Each] leave it, and go on.
	Force, Resume bool
	// Stdin, if set, is what the path "-" stands for.
	Stdin io.Reader
}

// Validate reports options that contradict each other.
func (o Options) Validate() error {
	switch {
	case o.Union && o.NoHeader:
		return errors.New("--union matches columns by name, so it cannot go with --no-header")
	case o.Force && o.Resume:
		return errors.New("--force replaces outputs and --resume keeps them; choose one")
	}
	return o.format().Validate()
}

func (o Options) format() records.Format {
	return records.Format{NoHeader: o.NoHeader, Header: o.Header, Delimiter: o.Delimiter, Skip: o.Skip}
}

// Result describes a finished merge.
type Result struct {
	// Files counts the inputs, and Rewritten those that were in another form than the first.
	Files     int `json:"files"`
	Rewritten int `json:"rewritten"`
	// Bytes is the size of the output.
	Bytes int64 `json:"bytes"`
	// Notes holds what the user should know, such as a system call that was refused.
	Notes []string `json:"notes,omitempty"`
}

// ToFile merges the files at paths, and the .csv files of the folders among
// them, in natural order. The output appears whole or not at all.
func ToFile(ctx context.Context, paths []string, output string, opts Options) (Result, error) {
	r, err := newRun(opts)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	existing, _ := os.Stat(output) // Creating the output reports any trouble with it.
	inputs, err := listInputs(paths, opts, existing)
	if err != nil {
		return Result{}, err
	}
	return r.toFile(ctx, inputs, new(outfile.Series), output, r.workers)
}

// ToWriter is like [ToFile], but after an error w may hold part of the output.
func ToWriter(ctx context.Context, paths []string, w io.Writer, opts Options) (Result, error) {
	r, err := newRun(opts)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	inputs, err := listInputs(paths, opts, regularFile(w))
	if err != nil {
		return Result{}, err
	}
	return r.merge(ctx, inputs, &output{writer: w}, r.workers)
}
