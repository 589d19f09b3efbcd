package records

import (
	"bytes"
	"fmt"
	"math"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// Notation settles how a column writes its numbers, from the format or else from its first rows.
func (r *Reader) Notation(column int) (Notation, error) {
	var onlyPoint, onlyComma int
	var doubt error
	var record Record
	for rest, line := r.sample[:min(len(r.sample), 4*headSize)], r.in.Line(); r.format.Decimal == 0; {
		length, _ := record.Split(rest, r.Delimiter)
		if length == 0 {
			break
		}
		if len(record.Fields) == r.Fields {
			text := record.Fields[column]
			switch point, comma := pointNotation.reads(text), commaNotation.reads(text); {
			case point && !comma:
				onlyPoint++
			case comma && !point:
				onlyComma++
			// "1.234" is in doubt only among semicolons, which decimal commas bring with them.
			case point && doubt == nil && (bytes.IndexByte(text, ',') >= 0 || r.Delimiter == ';' && bytes.IndexByte(text, '.') >= 0):
				doubt = &blocks.LineError{Input: r.Name(), Line: line, Column: r.describe(column), Err: inDoubt(text)}
			}
		}
		line += int64(countLines(rest[:length]))
		rest = rest[length:]
	}
	switch {
	case r.format.Decimal == '.' || onlyPoint > 0 && onlyComma == 0:
		return pointNotation, nil
	case r.format.Decimal == ',' || onlyComma > 0 && onlyPoint == 0:
		return commaNotation, nil
	case onlyComma > onlyPoint:
		return Notation{Point: ','}, nil
	case onlyPoint > 0:
		return Notation{Point: '.'}, nil
	}
	return Notation{Point: '.', wary: r.Delimiter == ';'}, doubt
}

func inDoubt(text []byte) error { return fmt.Errorf("%s %w", Excerpt(text), errDoubtfulMark) }

// Numbers converts a column to the nearest float64s, which keep the numbers'
// order but may make two equal. It returns them in the array of values.
// An empty field gives NaN. So does a bad one, whose row is rejected.
// It also reports whether all the numbers are [Faithful].
func (b *Batch) Numbers(column int, notation Notation, values []float64) (_ []float64, faithful bool) {
	if cap(values) < b.Len {
		values = make([]float64, b.Len, 2*b.Len)
	}
	values = values[:b.Len]
	fields := &b.Columns[column].Fields
	all := b.worker.kernels.Decimals(*fields, notation.Point, values)
	if notation.wary {
		for row := range values {
			if text := fields.Text(row); len(text) > 4 && text[len(text)-4] == '.' {
				values[row], all = math.NaN(), false
			}
		}
	}
	if all {
		return values, true
	}
	faithful = true
	for row, value := range values {
		if !math.IsNaN(value) {
			continue
		}
		if text := bytes.TrimSpace(fields.Text(row)); notation.doubts(text) {
			b.Reject(row, column, inDoubt(text))
		} else if len(text) > 0 {
			if values[row] = notation.approximate(text); math.IsNaN(values[row]) {
				b.Reject(row, column, notNumber(text, notation))
			} else {
				faithful = faithful && Faithful(text, values[row])
			}
		}
	}
	return values, faithful
}

func notNumber(text []byte, notation Notation) error {
	if isNumber(string(text)) {
		return fmt.Errorf("%s does not fit the decimal mark %q that the first rows suggest; name the mark with --decimal", Excerpt(text), notation.Point)
	}
	return fmt.Errorf("%s is not a number", Excerpt(text))
}
