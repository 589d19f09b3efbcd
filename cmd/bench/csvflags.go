package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// csvFlags gives cmd the flags that describe a CSV input, and returns what they fill in.
func csvFlags(cmd *cobra.Command) *records.Format {
	var format records.Format
	flags := cmd.Flags()
	flags.BoolVar(&format.NoHeader, "no-header", false, "the first row is data")
	flags.BoolVar(&format.Header, "header", false, "the first row is the header, even if it looks like data or a title")
	flags.Var((*character)(&format.Delimiter), "delimiter", "the character between fields, or 'tab' (default: , ; tab or |, as found)")
	flags.Var((*character)(&format.Decimal), "decimal", "the decimal mark, '.' or ',' (default: as found)")
	flags.IntVar(&format.Skip, "skip", 0, "pass over the first `N` lines")
	flags.StringVar(&format.Encoding, "encoding", "", "the text's encoding `NAME`, such as gbk (default: UTF-8, or as a byte order mark says)")
	flags.BoolVar(&format.SkipBad, "skip-bad", false, "pass over bad rows and report them, instead of stopping")
	cmd.PreRunE = func(*cobra.Command, []string) error { return format.Validate() }
	return &format
}

// blockSizeFlag gives cmd the --block-size flag.
func blockSizeFlag(cmd *cobra.Command) *blockSize {
	var size blockSize
	cmd.Flags().Var(&size, "block-size", "how much of the input a worker takes at a time (default: chosen for the task)")
	return &size
}

// blockSize is a size that a block may have.
type blockSize byteSize

func (s *blockSize) Type() string   { return (*byteSize)(s).Type() }
func (s *blockSize) String() string { return (*byteSize)(s).String() }

func (s *blockSize) Set(text string) error {
	if err := (*byteSize)(s).Set(text); err != nil || *s <= blocks.MaxBlockSize {
		return err
	}
	return errors.New("a block may hold 1 GiB at most")
}

// character is a flag that holds one ASCII character.
type character byte

func (c *character) Type() string { return "CHAR" }

func (c *character) String() string {
	if *c == 0 {
		return ""
	}
	return string(rune(*c))
}

func (c *character) Set(text string) error {
	if text == "tab" || text == `\t` {
		text = "\t"
	}
	if len(text) != 1 {
		return errors.New("give one ASCII character, or 'tab'")
	}
	*c = character(text[0])
	return nil
}

// source returns the input that a command-line argument names.
func (j *job) source(path string) blocks.Source {
	if path == "-" {
		return blocks.Stream("standard input", j.stdin)
	}
	return blocks.File(path)
}

// noteScan records how many rows a scan read, and tells of those that --skip-bad passed over.
func (j *job) noteScan(summary records.Summary) {
	j.rows = summary.Rows
	if summary.Bad == 0 {
		return
	}
	j.notef("bad rows skipped: %d, starting with", summary.Bad)
	for _, bad := range summary.FirstBad {
		j.notef("  %v", bad)
	}
}
