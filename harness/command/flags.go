package command

import (
	"errors"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// ListType is the Type of a flag that may be repeated, besides those of the slices and arrays of pflag.
const ListType = "LIST"

// ByteSize is a flag such as 256MB or 1GiB.
type ByteSize int64

// Type implements pflag.Value.
func (s *ByteSize) Type() string { return "SIZE" }

// String implements pflag.Value.
func (s *ByteSize) String() string {
	if *s == 0 {
		return "0"
	}
	return humanize.Bytes(uint64(*s))
}

// Set implements pflag.Value.
func (s *ByteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 {
		return fmt.Errorf("%q is not a size such as 256MB or 1GiB", text)
	}
	*s = ByteSize(n)
	return nil
}

// Character is a flag that holds one ASCII character.
type Character byte

// Type implements pflag.Value.
func (c *Character) Type() string { return "CHAR" }

// String implements pflag.Value.
func (c *Character) String() string {
	if *c == 0 {
		return ""
	}
	return string(rune(*c))
}

// Set implements pflag.Value.
func (c *Character) Set(text string) error {
	if text == "tab" || text == `\t` {
		text = "\t"
	}
	if len(text) != 1 {
		return errors.New("give one ASCII character, or 'tab'")
	}
	*c = Character(text[0])
	return nil
}

// CheckTop refuses a --top below 1. To a library zero means the default, which nobody means by typing it.
func CheckTop(cmd *cobra.Command, top int) error {
	if cmd.Flags().Changed("top") && top < 1 {
		return Usagef("--top must be 1 or more")
	}
	return nil
}
