package xlsx

import (
	"bytes"
	"encoding/hex"
	"math"
	"strconv"
	"time"
)

const (
	// Excel keeps this many digits of a number, and shows generalDigits without a format.
	exactDigits   = 15
	generalDigits = 11

	day = 24 * time.Hour
	// A date is a count of days. Programs disagree about those before 1 March 1900.
	firstSerial     = 61
	unixEpochSerial = 25569
	lastSerial      = 2958465 // 31 December 9999
)

// Cells makes cells from values. What a spreadsheet would damage becomes text.
// The cells stay valid until Reset.
type Cells struct {
	digits []byte
}

// Reset takes back the memory of the cells made so far.
func (c *Cells) Reset() { c.digits = c.digits[:0] }

// cell makes a cell of what has been appended to c.digits in grown.
func (c *Cells) cell(kind Kind, grown []byte) Cell {
	value := grown[len(c.digits):]
	c.digits = grown
	return Cell{value, kind}
}

// Bool makes TRUE or FALSE.
func (c *Cells) Bool(b bool) Cell {
	if b {
		return c.cell(Bool, append(c.digits, '1'))
	}
	return c.cell(Bool, append(c.digits, '0'))
}

// Int makes a number of up to 15 digits, and text of a longer one.
func (c *Cells) Int(n int64) Cell {
	cell := c.cell(Number, strconv.AppendInt(c.digits, n, 10))
	if len(cell.Value) > generalDigits {
		return Decimal(cell.Value)
	}
	return cell
}

// Float makes a number, or text of NaN and the infinities.
func (c *Cells) Float(f float64) Cell {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return Cell{[]byte("NaN"), Text}
	case math.IsInf(f, 1):
		return Cell{[]byte("Infinity"), Text}
	case math.IsInf(f, -1):
		return Cell{[]byte("-Infinity"), Text}
	case size == 0 || 1e-5 <= size && size < 1e15:
		return c.cell(Number, strconv.AppendFloat(c.digits, f, 'f', -1, 64))
	default:
		return c.cell(Number, strconv.AppendFloat(c.digits, f, 'E', -1, 64))
	}
}

// Hex makes text of binary data.
func (c *Cells) Hex(data []byte) Cell { return c.cell(Text, hex.AppendEncode(c.digits, data)) }

// Decimal makes a number of text such as -12.50, shown with as many decimals, if it has at most
// 15 digits. Zeros at its start and at the end of its fraction do not count.
func Decimal(text []byte) Cell {
	whole, fraction, ok := splitDecimal(text)
	if !ok || len(whole)+len(fraction) > exactDigits && !isExact(whole, fraction) {
		return Cell{text, Text}
	}
	if len(fraction) == 0 && len(whole) > generalDigits {
		return Cell{text, LongInteger}
	}
	return Cell{text, Number}.WithScale(len(fraction))
}

// Computed is [Decimal] for the result of arithmetic, such as an average, whose last digits mean little.
// If its whole part has at most 15 digits, it becomes the nearest number.
func (c *Cells) Computed(text []byte) (cell Cell, rounded bool) {
	const usualScale = 6 // more decimals than these come of a division
	whole, fraction, ok := splitDecimal(text)
	if !ok || len(whole) > exactDigits || len(whole)+len(fraction) <= exactDigits {
		return Decimal(text), false
	}
	f, _ := strconv.ParseFloat(string(text), 64)
	if cell = c.Float(f); len(fraction) <= usualScale {
		cell = cell.WithScale(len(fraction))
	}
	return cell, !isExact(whole, fraction)
}

// WithScale shows a number with so many decimals. Zero, or more than there is a format for, changes nothing.
func (c Cell) WithScale(scale int) Cell {
	if 0 < scale && scale <= maxScale && (c.Kind == Number || c.Kind == LongInteger) {
		c.Kind = LongInteger + Kind(scale)
	}
	return c
}

// splitDecimal returns the digits before and after the point.
func splitDecimal(text []byte) (whole, fraction []byte, ok bool) {
	if len(text) > 0 && text[0] == '-' {
		text = text[1:]
	}
	whole = text
	for i, b := range text {
		if b == '.' && fraction == nil {
			whole, fraction = text[:i], text[i+1:]
		} else if b-'0' > 9 {
			return nil, nil, false
		}
	}
	return whole, fraction, len(whole) > 0
}

// isExact reports whether a spreadsheet's number keeps all of the digits.
func isExact(whole, fraction []byte) bool {
	const longestExact = 300 // further down, floating point loses digits
	whole, fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	if len(whole) == 0 && len(fraction) <= longestExact {
		fraction = bytes.TrimLeft(fraction, "0")
	}
	return len(whole)+len(fraction) <= exactDigits
}

// Date makes a date of the day on which t falls in its location.
func (c *Cells) Date(t time.Time) Cell {
	days, _ := serial(t)
	if days < firstSerial || days > lastSerial {
		return c.cell(Text, t.AppendFormat(c.digits, time.DateOnly))
	}
	return c.cell(Date, appendSerial(c.digits, days, 0))
}

// DateTime makes a date and time of what the clock shows at t in its location.
func (c *Cells) DateTime(t time.Time) Cell {
	days, clock := serial(t)
	// The last moments of the year 9999 would round up to a day that Excel cannot show.
	if days < firstSerial || days > lastSerial || days == lastSerial && clock > day-time.Millisecond {
		return c.cell(Text, t.AppendFormat(c.digits, time.DateTime+".999999999"))
	}
	if clock%time.Second != 0 {
		return c.cell(DateTimeMillis, appendSerial(c.digits, days, clock))
	}
	return c.cell(DateTime, appendSerial(c.digits, days, clock))
}

// Time makes a time of day, or a duration from 24 hours up. It must not be negative.
func (c *Cells) Time(d time.Duration) Cell {
	kind := Time
	if d >= day {
		kind = Duration
	} else if d%time.Second != 0 {
		kind = TimeMillis
	}
	return c.cell(kind, appendSerial(c.digits, 0, d))
}

func serial(t time.Time) (days int64, clock time.Duration) {
	const daySeconds = int64(day / time.Second)
	_, offset := t.Zone()
	seconds := t.Unix() + int64(offset) + unixEpochSerial*daySeconds
	return seconds / daySeconds, time.Duration(seconds%daySeconds)*time.Second + time.Duration(t.Nanosecond())
}

// appendSerial writes the nearest float in full, which is what a spreadsheet makes of the same time.
func appendSerial(dst []byte, days int64, clock time.Duration) []byte {
	return strconv.AppendFloat(dst, (float64(days)*day.Seconds()+clock.Seconds())/day.Seconds(), 'f', -1, 64)
}
