// Package inputflags holds the flags that describe an input, which all tasks share.
package inputflags

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Format gives cmd the flags that describe an input, but for those that it names, and returns what they fill in.
func Format(cmd *cobra.Command, except ...string) *records.Format {
	var format records.Format
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&format.Name, "format", "", "the input's format `NAME`: "+strings.Join(records.FormatNames(), ", ")+" (default: csv)")
	flags.BoolVar(&format.NoHeader, "no-header", false, "the first row is data")
	flags.BoolVar(&format.Header, "header", false, "the first row is the header, even if it looks like data or a title")
	flags.Var((*command.Character)(&format.Delimiter), "delimiter", "the character between fields, or 'tab' (default: , ; tab or |, as found)")
	flags.StringVar(&format.Quote, "quote", "", "`none` if quotes are plain text, or '\"' to confirm that they enclose fields")
	flags.BoolVar(&format.Escape, "escape", false, "a backslash escapes the next character, as in MySQL and PostgreSQL dumps")
	flags.StringArrayVar(&format.Null, "null", nil, "`TEXT` that stands for no value, such as N/A; may be repeated; '' if there is none")
	flags.StringVar(&format.Comment, "comment", "", "pass over lines that start with `CHAR`; 'none' if no line is a comment")
	flags.Var((*command.Character)(&format.Decimal), "decimal", "the decimal mark, '.' or ',' (default: as found)")
	flags.IntVar(&format.Skip, "skip", 0, "pass over the first `N` lines of each file")
	flags.Var(optionalCount{&format.SkipLast}, "skip-last", "pass over the last N lines of each file, such as totals; 0 keeps them")
	flags.BoolVar(&format.Ragged, "ragged", false, "rows may stop short, and the fields that they lack are empty")
	flags.StringVar(&format.Encoding, "encoding", "", "the text's encoding `NAME`, such as gbk (default: UTF-8, or as a byte order mark says)")
	flags.BoolVar(&format.SkipBad, "skip-bad", false, "pass over bad rows and report them, instead of stopping")
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(except, flag.Name) {
			cmd.Flags().AddFlag(flag)
		}
	})
	cmd.PreRunE = func(*cobra.Command, []string) error { return format.Validate() }
	return &format
}

// optionalCount is a flag for which zero differs from not being given.
type optionalCount struct{ count **int }

func (o optionalCount) Type() string { return "N" }

func (o optionalCount) String() string {
	if *o.count == nil {
		return ""
	}
	return strconv.Itoa(**o.count)
}

func (o optionalCount) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil {
		return errors.New("give a number of lines")
	}
	*o.count = &n
	return nil
}

// BlockSize gives cmd the --block-size flag.
func BlockSize(cmd *cobra.Command) *command.ByteSize {
	var size blockSize
	cmd.Flags().Var(&size, "block-size", "how much of the input a worker takes at a time (default: chosen for the task)")
	return (*command.ByteSize)(&size)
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
