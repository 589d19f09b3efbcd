package records

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// Notation is a way of writing numbers.
type Notation struct {
	// Point is the decimal mark. Group is the other one of '.' and ',' if that may group thousands, or else zero.
	Point, Group byte
	// Wary says that nothing has settled the mark in a file of semicolons, where 1.234 may be a whole number.
	Wary bool

	// noNulls says that the user has ruled out null markers.
	noNulls bool
	unit    *columnUnit
}

var (
	pointNotation = Notation{Point: '.', Group: ','}
	commaNotation = Notation{Point: ',', Group: '.'}
)

// These complete a sentence that starts with a value.
var (
	errOtherMark    = option.Errorf("does not fit the decimal mark that the first rows suggest; name the mark with %v", decimalOption)
	errDoubtfulMark = askf("has a mark that could be decimal or group thousands; name the decimal mark with %v or %v", decimalOption.To("."), decimalOption.To(","))
)

type settledNotation struct {
	Notation
	doubt *blocks.LineError
}

// Notation returns how a column of this file writes its numbers, from the format or else from its first rows.
func (r *Reader) Notation(column int) (Notation, error) {
	settled := r.notation(column)
	if settled.doubt != nil {
		return settled.Notation, settled.doubt
	}
	return settled.Notation, nil
}

func (r *Reader) notation(column int) settledNotation {
	r.mu.Lock()
	defer r.mu.Unlock()
	settled, known := r.notations[column]
	if !known {
		settled = r.settleNotation(column, r.unitOf(column))
		if r.notations == nil {
			r.notations = map[int]settledNotation{}
		}
		r.notations[column] = settled
	}
	return settled
}

// unitOf shares a column's unit with the first file of the table.
func (r *Reader) unitOf(column int) *columnUnit {
	for inFirst, here := range r.from {
		if here == column {
			return r.first.notation(inFirst).unit
		}
	}
	return new(columnUnit)
}

// markEvidence counts the sampled numbers that allow only one decimal mark. Doubt is the first that allows both.
type markEvidence struct {
	onlyPoint, onlyComma int
	doubt                *blocks.LineError
}

func (r *Reader) settleNotation(column int, unit *columnUnit) (n settledNotation) {
	seen := r.sampleNumbers(column, unit)
	switch mark := r.Format.Decimal; {
	case mark == ',' || mark == 0 && seen.onlyComma > 0 && seen.onlyPoint == 0:
		n.Notation = commaNotation
	case mark == '.' || seen.onlyPoint > 0 && seen.onlyComma == 0:
		n.Notation = pointNotation
	case seen.onlyComma > seen.onlyPoint:
		n.Point = ','
	case seen.onlyPoint > 0:
		n.Point = '.'
	default:
		n.Point, n.Wary, n.doubt = '.', r.Delimiter == ';', seen.doubt
	}
	n.unit, n.noNulls = unit, len(r.Format.Null) == 1 && r.Format.Null[0] == ""
	return n
}

// sampleNumbers also gives the column the first unit in the sample, so that it does not depend on which worker is first.
func (r *Reader) sampleNumbers(column int, unit *columnUnit) (seen markEvidence) {
	const enough = 100
	var record Record
	sample := r.sample[:min(len(r.sample), 4*headSize)]
	var length int
	for at := 0; column != Absent && seen.onlyPoint+seen.onlyComma < enough; at += length {
		var text []byte
		if text, length = record.field(sample[at:], r.Syntax, column); length == 0 {
			break
		}
		if fields := record.cut.fields; fields != r.RowFields && fields != r.Fields && !r.Ragged || isDigits(text) {
			continue
		}
		point, comma := pointNotation.reads(text), commaNotation.reads(text)
		if point || comma {
			_ = unit.admit(readAmount(text).unit) // The scan reports a second one.
		}
		switch {
		case point && !comma:
			seen.onlyPoint++
		case comma && !point:
			seen.onlyComma++
		// "1.234" is in doubt only among semicolons, which decimal commas bring with them.
		case point && seen.doubt == nil && (bytes.IndexByte(text, ',') >= 0 || r.Delimiter == ';' && bytes.IndexByte(text, '.') >= 0):
			line := r.BodyLine + int64(countLines(sample[:at]))
			seen.doubt = &blocks.LineError{Input: r.Name(), Line: line, Column: r.describe(column), Err: aboutValue(text, errDoubtfulMark)}
		}
	}
	return seen
}

func isDigits(text []byte) bool {
	for _, c := range text {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

// read is parse with the checks that a column's value must pass. Its errors complete a sentence that starts with the text.
func (n Notation) read(text, scratch []byte) (decimal, error) {
	d, ok := n.parse(text, scratch)
	hasMark := func(mark byte) bool { return bytes.IndexByte(text, mark) >= 0 }
	switch {
	// Where euros are counted, a point often groups thousands.
	case ok && (n.Wary || n.Point == '.' && n.Group == 0 && string(d.written.unit) == "€") && hasMark('.') && commaNotation.reads(text):
		return d, errDoubtfulMark
	case ok:
		return d, n.unit.admit(d.written.unit)
	case isNumber(string(text)):
		return d, errOtherMark
	case !n.noNulls && isUsualNull(string(bytes.TrimSpace(text))):
		return d, option.Errorf("%w; if it stands for no value, set %v", ErrNotNumber, nullOption.To(string(bytes.TrimSpace(text))))
	}
	return d, ErrNotNumber
}

// aboutValue makes a sentence of a value and an error that completes it.
func aboutValue(text []byte, err error) error { return option.Errorf("%s %w", Excerpt(text), err) }
