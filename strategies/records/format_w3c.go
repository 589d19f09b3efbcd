// The W3C extended log format, as IIS and CloudFront write it. Blanks part the fields,
// and a #Fields line names them until the next one.

package records

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const fieldsDirective = "#Fields:"

var errNoFields = errors.New("no #Fields line above this one names its fields")

// A w3cFields is the names of one #Fields line.
type w3cFields struct {
	names []string
	// soFar has those of the earlier lines too, in the state of a scan.
	soFar []string
}

// eachFields hands do the #Fields lines among the whole lines of text.
func eachFields(text []byte, do func(*w3cFields)) {
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], '#')
		if i < 0 {
			return
		}
		if at += i; (at == 0 || text[at-1] == '\n') && bytes.HasPrefix(text[at:], []byte(fieldsDirective)) {
			if names, _, whole := bytes.Cut(text[at+len(fieldsDirective):], []byte{'\n'}); whole {
				do(&w3cFields{names: strings.Fields(string(names))})
			}
		}
	}
}

func isW3C(head []byte) bool {
	for line := range bytes.Lines(bytes.TrimSpace(head)) {
		if line[0] != '#' || bytes.HasPrefix(line, []byte(fieldsDirective)) {
			return line[0] == '#'
		}
	}
	return false
}

func indexOfName(names []string, wanted string) int {
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
}

// withNames returns names with those of more that it lacks, up to the greatest number of columns.
func withNames(names, more []string) []string {
	names = slices.Clip(names)
	for _, name := range more[:min(len(more), MaxColumns)] {
		if len(names) < MaxColumns && indexOfName(names, name) < 0 {
			names = append(names, name)
		}
	}
	return names
}

// w3cNames takes a wanted name on trust, since a #Fields line far down may add it. Positions count in the first.
func w3cNames(head []byte, wanted []string) (names []string) {
	eachFields(head, func(fields *w3cFields) { names = withNames(names, fields.names) })
	return withNames(names, slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return strings.Trim(name, "0123456789") == "" }))
}

func latestFields(state any, block []byte) any {
	eachFields(block, func(fields *w3cFields) {
		if before, ok := state.(*w3cFields); ok {
			fields.soFar = before.soFar
		}
		fields.soFar, state = withNames(fields.soFar, fields.names), fields
	})
	return state
}

func checkW3CName(state any, column string) error {
	if names := state.(*w3cFields).soFar; indexOfName(names, column) < 0 {
		return errorOfKind(ErrNoColumn, "no column is named %q; its #Fields lines have %s", column, ListNames(names))
	}
	return nil
}

type w3cParser struct {
	kernels vector.Kernels
	columns []string

	// indexes says where each column is among the fields, or is negative.
	fields  *w3cFields
	indexes []int
	marks   []uint32
	// spans holds the start and end of each field of a line that needs care.
	spans   []int
	decoded []byte
}

var w3cMarks = vector.NewByteSet(" \t\n")

func newW3CParser(columns []string, kernels vector.Kernels) func([]byte, *logRows) {
	return (&w3cParser{kernels: kernels, columns: columns}).parse
}

func (p *w3cParser) adopt(fields *w3cFields) {
	p.fields, p.indexes = fields, p.indexes[:0]
	for i := 0; fields != nil && i < len(p.columns); i++ {
		p.indexes = append(p.indexes, indexOfName(fields.names, p.columns[i]))
	}
}

func (p *w3cParser) parse(text []byte, rows *logRows) {
	if fields, _ := rows.state.(*w3cFields); fields != p.fields {
		p.adopt(fields)
	}
	p.marks = p.kernels.FindAll(text, w3cMarks, offsetsFor(text, p.marks))
	quotes := bytes.IndexByte(text, '"') >= 0
	for start, marks := 0, p.marks; len(marks) > 0; {
		next, n := start+bytes.IndexByte(text[start:], '\n')+1, 0
		if p.fields != nil {
			n = len(p.fields.names)
		}
		switch {
		case text[start] == '#':
			eachFields(text[start:next], p.adopt)
			rows.state = p.fields
		case n > 1 && n <= len(marks) && int(marks[n-1]) == next && (!quotes || bytes.IndexByte(text[start:next], '"') < 0):
			p.addPlain(text, start, marks[:n], rows)
			start, marks = next, marks[n:]
			continue
		default:
			if err := p.addCarefully(text, start, next, rows); err != nil {
				rows.reject(start, err)
			}
		}
		for start = next; len(marks) > 0 && int(marks[0]) <= next; {
			marks = marks[1:]
		}
	}
}

// addPlain takes a line without quotes that has one blank between fields, given the offset after each field's end.
func (p *w3cParser) addPlain(text []byte, start int, marks []uint32, rows *logRows) {
	next := int(marks[len(marks)-1])
	rows.add(start, next)
	end := contentEnd(text, start, next)
	for column, i := range p.indexes {
		if i == 0 {
			rows.set(column, start, int(marks[0])-1)
		} else if i > 0 {
			rows.set(column, int(marks[i-1]), min(int(marks[i])-1, end))
		}
	}
}

// addCarefully takes a line with quoted fields or runs of blanks. IIS knows no quoting, and logs
// the quotes that a client sends, so these count only if the number of fields is then right.
func (p *w3cParser) addCarefully(text []byte, start, next int, rows *logRows) error {
	line, quoting := text[:contentEnd(text, start, next)], true
	switch p.split(line, start, quoting); {
	case len(p.spans) == 0:
		return nil
	case p.fields == nil:
		return errNoFields
	case len(p.spans)/2 != len(p.fields.names):
		quoting = false
		if p.split(line, start, quoting); len(p.spans)/2 != len(p.fields.names) {
			return fmt.Errorf("the line has %s where the #Fields line above it names %d", english.Plural(len(p.spans)/2, "field", ""), len(p.fields.names))
		}
	}
	rows.add(start, next)
	for column, i := range p.indexes {
		if i < 0 {
			continue
		}
		if from, to := p.spans[2*i], p.spans[2*i+1]; quoting && quotedEnd(line, from) == to {
			p.decoded = Syntax{}.appendDecoded(p.decoded[:0], text[from+1:to-1], true)
			rows.setText(column, p.decoded)
		} else {
			rows.set(column, from, to)
		}
	}
	return nil
}

func (p *w3cParser) split(line []byte, at int, quoting bool) {
	p.spans = p.spans[:0]
	for from := at; from < len(line); from++ {
		to := from
		if quoting {
			to = max(quotedEnd(line, from), from)
		}
		for to < len(line) && line[to] != ' ' && line[to] != '\t' {
			to++
		}
		if to > from {
			p.spans, from = append(p.spans, from, to), to
		}
	}
}

// quotedEnd returns the offset after the quoted text that opens at an offset, or -1. Within it, a quote is doubled.
func quotedEnd(line []byte, at int) int {
	end := -1
	for at < len(line) && line[at] == '"' {
		inside := bytes.IndexByte(line[at+1:], '"')
		if inside < 0 {
			return -1
		}
		at += inside + 2
		end = at
	}
	return end
}
