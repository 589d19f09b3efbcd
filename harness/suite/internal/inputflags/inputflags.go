// Package inputflags holds the flags that describe an input, which all tasks share.
package inputflags

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Format gives cmd the flags that describe a CSV input, and returns what they fill in.
func Format(cmd *cobra.Command) *records.Format {
	var format records.Format
	flags := cmd.Flags()
	flags.BoolVar(&format.NoHeader, "no-header", false, "the first row is data")
	flags.BoolVar(&format.Header, "header", false, "the first row is the header, even if it looks like data or a title")
	flags.Var((*command.Character)(&format.Delimiter), "delimiter", "the character between fields, or 'tab' (default: , ; tab or |, as found)")
	flags.Var((*command.Character)(&format.Decimal), "decimal", "the decimal mark, '.' or ',' (default: as found)")
	flags.IntVar(&format.Skip, "skip", 0, "pass over the first `N` lines")
	flags.StringVar(&format.Encoding, "encoding", "", "the text's encoding `NAME`, such as gbk (default: UTF-8, or as a byte order mark says)")
	flags.BoolVar(&format.SkipBad, "skip-bad", false, "pass over bad rows and report them, instead of stopping")
	cmd.PreRunE = func(*cobra.Command, []string) error { return format.Validate() }
	return &format
}

// BlockSize gives cmd the --block-size flag.
func BlockSize(cmd *cobra.Command) *blockSize {
	var size blockSize
	cmd.Flags().Var(&size, "block-size", "how much of the input a worker takes at a time (default: chosen for the task)")
	return &size
}

// blockSize is a size that a block may have.
type blockSize command.ByteSize

func (s *blockSize) Type() string   { return (*command.ByteSize)(s).Type() }
func (s *blockSize) String() string { return (*command.ByteSize)(s).String() }

func (s *blockSize) Set(text string) error {
	if err := (*command.ByteSize)(s).Set(text); err != nil || *s <= blocks.MaxBlockSize {
		return err
	}
	return errors.New("a block may hold 1 GiB at most")
}

// Source returns the input that a command-line argument names.
func Source(j *command.Job, path string) blocks.Source {
	if path == "-" {
		return blocks.Stream("standard input", j.Stdin)
	}
	return blocks.File(path)
}

// NoteScan records how many rows a scan read, and tells of those that --skip-bad passed over.
func NoteScan(j *command.Job, summary records.Summary) {
	j.Rows = summary.Rows
	if summary.Bad == 0 {
		return
	}
	j.Notef("bad rows skipped: %d, starting with", summary.Bad)
	for _, bad := range summary.FirstBad {
		j.Notef("  %v", bad)
	}
}
