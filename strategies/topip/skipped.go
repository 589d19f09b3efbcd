package topip

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const (
	// reported is how many skipped lines a result locates.
	reported = 5
	// So many skipped lines are kept, up to such a length, to suggest a better field from.
	samples      = 40
	sampleLength = 2 << 10
)

// lineCounts counts the lines with and without an address. It is stored in partial results, by the names of its fields.
type lineCounts struct {
	Counted, Skipped int64
	// First holds the first skipped lines, and Missed the first of them that have an address somewhere else.
	First, Missed []sample
	// Example is the first line that was counted, if the address is not in its first field.
	Example sample
}

// A sample is the start of a line.
type sample struct {
	File int
	Line int64
	Text []byte
}

func newSample(text []byte, file int, line int64) sample {
	return sample{file, line, bytes.Clone(text[:min(len(text), sampleLength)])}
}

func (s sample) compare(other sample) int {
	return cmp.Or(cmp.Compare(s.File, other.File), cmp.Compare(s.Line, other.Line))
}

// padded returns the text as package address needs it.
func (s sample) padded() []byte {
	return slices.Grow(append(slices.Clip(s.Text), '\n'), address.Padding)
}

// skip notes a line without an address. Lines must come in order.
func (c *lineCounts) skip(text []byte, file int, line int64) {
	if c.Skipped++; len(c.First) < reported {
		c.First = append(c.First, newSample(text, file, line))
	}
	if len(c.Missed) < samples && holdsAddress(text[:min(len(text), sampleLength)]) {
		c.Missed = append(c.Missed, newSample(text, file, line))
	}
}

func (c *lineCounts) add(other lineCounts) {
	first := func(n int, a, b []sample) []sample {
		all := slices.SortedFunc(slices.Values(slices.Concat(a, b)), sample.compare)
		return all[:min(len(all), n)]
	}
	c.Counted, c.Skipped = c.Counted+other.Counted, c.Skipped+other.Skipped
	c.First, c.Missed = first(reported, c.First, other.First), first(samples, c.Missed, other.Missed)
	if c.Example.Text == nil || other.Example.Text != nil && other.Example.compare(c.Example) < 0 {
		c.Example = other.Example
	}
}

// checkLines refuses to rank what is only a side effect of looking in the wrong place.
func (j *job) checkLines(locate func(sample) Place) error {
	c := j.lines
	fault := func(s sample, format string, args ...any) error {
		at := locate(s)
		return &blocks.LineError{Input: at.Input, Line: at.Line, Err: option.Errorf(format, args...)}
	}
	if moved, at, found := j.firstMoved(); found && !j.Format.SkipBad {
		return fault(moved, "%w: here it is in field %d, not %s; take it with %v instead of %v, or pass over such lines with %v",
			ErrAddressMoves, at.field, j.Field, afterOption.To(at.label), fieldOption, skipBadOption)
	}
	// A user who names the place knows that many lines may have nothing there.
	named := j.After != "" || j.fieldIsName() || clientColumns[j.Format.Name] != ""
	if c.Skipped > c.Counted && (c.Counted == 0 || !named && !j.Format.SkipBad) {
		where := "in field " + j.column()
		if j.After != "" {
			where = "after " + records.Excerpt([]byte(j.After))
		}
		return fault(c.First[0], "%w %s (%d of %d, starting here); %v", ErrNoAddresses, where, c.Skipped, c.Skipped+c.Counted, j.suggestion())
	}
	return nil
}

func skippedNotice(skipped int64, first []Place, nameInputs bool) option.Message {
	var places []string
	for _, p := range first {
		place := fmt.Sprint("line ", p.Line)
		if nameInputs {
			place += " of " + p.Input
		}
		places = append(places, place)
	}
	return option.Messagef("lines skipped for having no valid address: %d, starting with %s", skipped, strings.Join(places, ", "))
}
