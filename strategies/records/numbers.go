package records

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// Missing stands for no value among integers and fixed-point numbers.
	Missing = vector.NotFixed
	// MaxScale is the most decimal places that [Batch.Decimals] keeps in an int64. It leaves nine digits before the point.
	MaxScale = 9
)

// Notation returns how the batch's file writes the numbers of a wanted column. If that is in doubt, the scan fails.
func (b *Batch) Notation(column int) Notation {
	w := b.worker
	n, known := w.notations[column]
	if !known {
		settled := w.reader.notation(w.columns[column])
		if n, w.notations[column] = settled.Notation, settled.Notation; settled.doubt != nil {
			w.fail(settled.doubt)
		}
	}
	return n
}

// numberText returns a field without outer spaces. A null marker is empty even in quotes, since it can be no number.
func (b *Batch) numberText(row, column int) []byte {
	text := bytes.TrimSpace(b.Columns[column].Text(row))
	if b.worker.reader.Format.IsNull(text) {
		return nil
	}
	return text
}

// overrulesKernel returns a test for the fields whose plain reading cannot be trusted, or nil if there are none.
// Those are numbers such as 1.234 in a wary notation, and null markers such as "-999" in quotes.
func (b *Batch) overrulesKernel(column int, notation Notation) func(row int) bool {
	c, format := &b.Columns[column], &b.worker.reader.Format
	if !notation.Wary && (format.Null == nil || !c.quotes) {
		return nil
	}
	return func(row int) bool {
		text := c.Text(row)
		return notation.Wary && len(text) > 4 && text[len(text)-4] == '.' || format.IsNull(text)
	}
}

func resize[T any](values []T, n int) []T {
	if cap(values) < n {
		return make([]T, n, 2*n)
	}
	return values[:n]
}

// Floats converts a column to the nearest float64s, which keep the numbers'
// order but may make two equal. It returns them in the array of values.
// An empty field gives NaN. So does a bad one, whose row is rejected.
// It also reports whether all the numbers are [Faithful].
func (b *Batch) Floats(column int, values []float64) (_ []float64, faithful bool) {
	notation := b.Notation(column)
	values = resize(values, b.Len)
	overruled := b.overrulesKernel(column, notation)
	if b.Len == 0 || b.worker.kernels.Decimals(b.Columns[column].Fields, notation.Point, values) && overruled == nil {
		return values, true
	}
	faithful = true
	for row, value := range values {
		if !math.IsNaN(value) && (overruled == nil || !overruled(row)) {
			continue
		}
		text := b.numberText(row, column)
		var err error
		if values[row], err = notation.float(text); err != nil {
			b.Reject(row, column, aboutValue(text, err))
		} else if len(text) > 0 {
			faithful = faithful && Faithful(text, values[row])
		}
	}
	return values, faithful
}

// AppendPlain appends a field as [Notation.AppendPlain] does. It reports false
// if the field is empty, and if it is bad, in which case the row is rejected.
func (b *Batch) AppendPlain(dst []byte, row, column int) (_ []byte, ok bool) {
	text := b.numberText(row, column)
	if len(text) == 0 {
		return dst, false
	}
	plain, err := b.Notation(column).AppendPlain(dst, text)
	if err != nil {
		b.Reject(row, column, aboutValue(text, err))
		return dst, false
	}
	return plain, true
}

// Integers is [Batch.Fixed] for whole numbers.
func (b *Batch) Integers(column int, values []int64) []int64 { return b.Fixed(column, 0, values) }

// Fixed converts a column exactly to its numbers times ten to the power of scale, which is at most 18.
// It returns them in the array of values. An empty field gives [Missing]. So does
// a bad one, or one that does not fit at that scale, and its row is rejected.
func (b *Batch) Fixed(column, scale int, values []int64) []int64 {
	values = resize(values, b.Len)
	if b.convertPlain(column, scale, values) {
		return values
	}
	for row, value := range values {
		if value != Missing {
			continue
		}
		plain, ok := b.AppendPlain(b.worker.scratch[:0], row, column)
		if b.worker.scratch = plain; !ok {
			continue
		}
		var err error
		if values[row], err = toFixed(trimFraction(plain), scale); err != nil {
			b.Reject(row, column, aboutValue(b.numberText(row, column), err))
		}
	}
	return values
}

func toFixed(plain []byte, scale int) (int64, error) {
	whole, fraction, _ := strings.Cut(string(plain), ".")
	switch {
	case len(fraction) > 0 && scale == 0:
		return Missing, errors.New("is not a whole number")
	case len(fraction) > scale:
		return Missing, fmt.Errorf("has more than %s", english.Plural(scale, "decimal place", ""))
	}
	value, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", scale-len(fraction)), 10, 64)
	if err != nil || value == Missing {
		return Missing, errOutOfRange
	}
	return value, nil
}

// Scientific is a number of up to 19 significant digits: its Coefficient times ten to the power of its Exponent, and perhaps Negative.
type Scientific = vector.Scientific

// Decimals holds a column as exact fixed-point numbers. Keep one for all of a worker's batches, so that it learns the scale once.
type Decimals struct {
	// Values holds each number times ten to the power of Scale. It has [Missing]
	// for an empty field, for a bad one, whose row is rejected, and for a wide one.
	Values []int64
	// Scale is the most decimal places met so far, up to [MaxScale]. A caller may set it higher beforehand.
	Scale int
	// Wide lists the rows whose numbers do not fit at that scale. [Batch.AppendPlain] gives those exactly.
	Wide []int
	// Scientific has the number of each row in Wide, or zero where that has too many digits.
	Scientific []Scientific
	// Complete, if set, says that no value is [Missing].
	Complete bool
}

// Decimals converts a column into d.
func (b *Batch) Decimals(column int, d *Decimals) {
	d.Values, d.Wide, d.Scientific = resize(d.Values, b.Len), d.Wide[:0], d.Scientific[:0]
	if d.Complete = b.convertPlain(column, d.Scale, d.Values); d.Complete {
		return
	}
	scale, notation := d.Scale, b.Notation(column)
	for row, value := range d.Values {
		if value != Missing {
			continue
		}
		// A float64 that is printed in full has too many places for any scale, and need not be spelled out.
		if s, ok := notation.scientific(b.numberText(row, column)); ok && int(-s.Exponent) > max(MaxScale, d.Scale) && s.Coefficient%10 != 0 {
			d.Wide, d.Scientific = append(d.Wide, row), append(d.Scientific, s)
			continue
		}
		plain, ok := b.AppendPlain(b.worker.scratch[:0], row, column)
		if b.worker.scratch = plain; !ok {
			continue
		}
		if decimalPlaces(plain) > max(MaxScale, d.Scale) {
			plain = trimFraction(plain)
		}
		if places := decimalPlaces(plain); places <= MaxScale {
			scale = max(scale, places)
		}
		if d.Values[row] = vector.PlainFixed(plain, '.', d.Scale); d.Values[row] == Missing {
			s, ok := pointNotation.scientific(plain)
			if !ok {
				s = Scientific{}
			}
			d.Wide, d.Scientific = append(d.Wide, row), append(d.Scientific, s)
		}
	}
	if scale > d.Scale {
		d.Scale = scale
		b.Decimals(column, d)
	}
}

// convertPlain converts the numbers that have only digits, a minus and a decimal mark. It reports whether all did.
func (b *Batch) convertPlain(column, scale int, values []int64) (all bool) {
	if b.Len == 0 {
		return true
	}
	fields, notation := &b.Columns[column].Fields, b.Notation(column)
	all = b.worker.kernels.Fixed(*fields, notation.Point, scale, values)
	overruled := b.overrulesKernel(column, notation)
	for row := 0; overruled != nil && row < len(values); row++ {
		if overruled(row) {
			values[row], all = Missing, false
		}
	}
	return all
}

func decimalPlaces(plain []byte) int {
	_, fraction, _ := bytes.Cut(plain, []byte{'.'})
	return len(fraction)
}

// trimFraction drops the zeros that end a fraction, and then a bare point.
func trimFraction(plain []byte) []byte {
	if decimalPlaces(plain) == 0 {
		return plain
	}
	return bytes.TrimSuffix(bytes.TrimRight(plain, "0"), []byte{'.'})
}
