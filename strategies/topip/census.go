package topip

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const (
	// So many skipped lines are kept, up to such a length, to suggest a better field from.
	samples      = 40
	sampleLength = 2 << 10
	// reported is how many of them a result locates.
	reported = 5
)

// A census counts the lines with and without an address.
type census struct {
	counted, skipped int64
	first            []sample
}

// A sample is a skipped line.
type sample struct {
	source int
	line   int64
	// text ends in a line feed, and has padding.
	text []byte
}

// skip notes a line without an address. Lines must come in order.
func (c *census) skip(text []byte, line int64) {
	if len(address.Field(text, 1)) == 0 {
		return
	}
	if c.skipped++; len(c.first) < samples {
		text = slices.Concat(text[:min(len(text)-1, sampleLength)], []byte{'\n'})
		c.first = append(c.first, sample{line: line, text: slices.Grow(text, address.Padding)})
	}
}

// absorb empties a worker's census of one source into c.
func (c *census) absorb(part *census, source int) {
	c.counted, c.skipped = c.counted+part.counted, c.skipped+part.skipped
	for _, s := range part.first {
		c.first = append(c.first, sample{source, s.line, s.text})
	}
	slices.SortFunc(c.first, func(a, b sample) int { return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.line, b.line)) })
	c.first = c.first[:min(len(c.first), samples)]
	*part = census{}
}

func (j *job) firstSkipped() []Place {
	var places []Place
	for _, s := range j.lines.first[:min(len(j.lines.first), reported)] {
		places = append(places, Place{j.sources[s.source].Name, s.line})
	}
	return places
}

// checkCensus refuses to rank what is only a side effect of looking in the wrong place.
func (j *job) checkCensus() error {
	c := j.lines
	if c.skipped <= c.counted {
		return nil
	}
	first := j.firstSkipped()[0]
	return &blocks.LineError{Input: first.Input, Line: first.Line, Err: fmt.Errorf(
		"%w in field %d (%d of %d, starting here); %s", ErrNoAddresses, j.Field, c.skipped, c.skipped+c.counted, j.suggestion())}
}

// suggestion names the field in which the most samples have an address.
func (j *job) suggestion() string {
	best, most := "", 0
	for _, delimiter := range slices.Compact([]byte{j.Delimiter, 0, ',', ';', '\t', '|'}) {
		hits := map[int]int{}
		for _, s := range j.lines.first {
			for i, field := range fieldsOf(s.text, delimiter) {
				if _, ok := address.NetIP().Parse(bytes.TrimSpace(field)); !ok {
					continue
				}
				if hits[i]++; hits[i] > most {
					best, most = j.flagsFor(delimiter, i+1), hits[i]
				}
			}
		}
	}
	switch {
	case most > 0:
		return "try " + best
	case bytes.IndexByte(j.lines.first[0].text, 0) >= 0:
		return "the input has zero bytes, so it is not text, or is UTF-16 and needs --encoding utf-16le or utf-16be"
	}
	return "no other field seems to hold one either; name the right one with --field, and --delimiter for CSV"
}

func fieldsOf(line []byte, delimiter byte) [][]byte {
	if delimiter == 0 {
		return bytes.FieldsFunc(line, func(r rune) bool { return r <= ' ' })
	}
	var record records.Record
	_, _ = record.Split(line, delimiter) // the fields are set even after an error
	return record.Fields
}

func (j *job) flagsFor(delimiter byte, field int) string {
	switch delimiter {
	case j.Delimiter:
		return fmt.Sprintf("--field %d", field)
	case 0:
		return fmt.Sprintf("--field %d without --delimiter", field)
	case '\t':
		return fmt.Sprintf("--field %d --delimiter tab", field)
	}
	return fmt.Sprintf("--field %d --delimiter '%c'", field, delimiter)
}
