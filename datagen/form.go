package datagen

import (
	"errors"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// Form says how a CSV fixture is written. It changes no key and no value.
type Form struct {
	// Quoted puts every field in quotes.
	Quoted bool
	// CRLF ends rows as Windows does.
	CRLF bool
	// LineBreaks adds a quoted Note column that holds line breaks, delimiters and quotes.
	LineBreaks bool
	// ExtraColumns adds so many columns of small numbers.
	ExtraColumns int
	// KeyPrefix lengthens every key by so many bytes that all keys share, as URLs do.
	KeyPrefix int
}

// The limits of the CSV fixtures.
const (
	maxKeys         = 10_000_000
	maxSkew         = 10
	maxExtraColumns = 16_000
	maxKeyPrefix    = 1 << 16
)

func (f Form) check(keys int, skew float64) error {
	return errors.Join(
		inRange("Keys", keys, 1, maxKeys), inRange("Skew", skew, 0, maxSkew),
		inRange("ExtraColumns", f.ExtraColumns, 0, maxExtraColumns), inRange("KeyPrefix", f.KeyPrefix, 0, maxKeyPrefix),
	)
}

func inRange[N int | float64](name option.Name, value, low, high N) error {
	if value >= low && value <= high { // NaN is neither.
		return nil
	}
	return option.Invalidf("%v must be from %v to %v", name, low, high)
}

// rowBytes is about the length of a row that has so many bytes and fields in the plain form.
func (f Form) rowBytes(plain, fields int) int64 {
	n := plain + f.KeyPrefix + f.ExtraColumns*39/10
	if f.Quoted {
		n += 2 * (fields + f.ExtraColumns)
	}
	if f.CRLF {
		n++
	}
	if f.LineBreaks {
		n += len(strings.Join(formNotes[:], ",")) / len(formNotes)
	}
	return int64(n)
}

// addedColumns names the columns that the form adds.
func (f Form) addedColumns() []string {
	var names []string
	if f.LineBreaks {
		names = append(names, "Note")
	}
	for i := range f.ExtraColumns {
		names = append(names, "Extra"+strconv.Itoa(i+1))
	}
	return names
}

// Some notes look like rows of their own to a reader that cuts at any line break.
var formNotes = [...]string{
	`"checked"`,
	"\"late, then\nsent again\"",
	"\"was\nNowhere;99.9;\"\"x\"\"\nin the log\"",
	"\"\"\"held\"\"; see\n\nbelow\n\"",
}

// csvWriter appends the fields of a row. Each is followed by a separator, and end takes back the last.
type csvWriter struct {
	Form
	delimiter byte
	keyPrefix string
}

func (f Form) writer(delimiter byte) *csvWriter {
	const path = "archive/sensors/region/"
	return &csvWriter{f, delimiter, strings.Repeat(path, f.KeyPrefix/len(path)+1)[:f.KeyPrefix]}
}

func (w *csvWriter) begin(buf []byte) []byte {
	if w.Quoted {
		return append(buf, '"')
	}
	return buf
}

func (w *csvWriter) next(buf []byte) []byte {
	if w.Quoted {
		return append(buf, '"', w.delimiter, '"')
	}
	return append(buf, w.delimiter)
}

func (w *csvWriter) text(buf []byte, s string) []byte { return w.next(append(buf, s...)) }

func (w *csvWriter) number(buf []byte, n int) []byte { return w.next(appendNatural(buf, n)) }

// tenths appends n/10 with one decimal.
func (w *csvWriter) tenths(buf []byte, n int) []byte {
	if n < 0 {
		buf, n = append(buf, '-'), -n
	}
	return w.next(append(appendNatural(buf, n/10), '.', byte('0'+n%10)))
}

var powersOfTen = [...]int{1, 10, 100, 1000, 10_000}

// decimal appends the number that has these digits, of which so many are decimals.
func (w *csvWriter) decimal(buf []byte, digits, decimals int) []byte {
	if digits < 0 {
		buf, digits = append(buf, '-'), -digits
	}
	unit := powersOfTen[decimals]
	buf = appendNatural(buf, digits/unit)
	if point := len(buf); decimals > 0 {
		buf = appendNatural(buf, unit+digits%unit) // The leading 1 keeps the zeros, and becomes the point.
		buf[point] = '.'
	}
	return w.next(buf)
}

// finish appends the columns that the form adds, and ends the row.
func (w *csvWriter) finish(buf []byte, r *Rand) []byte {
	if w.LineBreaks {
		note := formNotes[r.N(len(formNotes))]
		if w.Quoted {
			note = note[1 : len(note)-1]
		}
		buf = w.text(buf, note)
	}
	for range w.ExtraColumns {
		buf = w.number(buf, r.N(1000))
	}
	return w.end(buf)
}

func (w *csvWriter) end(buf []byte) []byte {
	buf = buf[:len(buf)-1]
	if w.Quoted {
		buf = buf[:len(buf)-1]
	}
	if w.CRLF {
		buf = append(buf, '\r')
	}
	return append(buf, '\n')
}

func (w *csvWriter) header(names []string) string {
	buf := w.begin(nil)
	for _, name := range names {
		buf = w.text(buf, name)
	}
	return string(w.end(buf))
}
