package xlsx

import (
	"bytes"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/internal/xlsx/guided"
)

func TestDecimalCountsSignificantDigits(t *testing.T) {
	for text, want := range map[string]Kind{
		"0": Number, "-12.50": LongInteger + 2, "99999999999": Number, "100000000000": LongInteger,
		"-999999999999999": LongInteger, "1000000000000000": Text, "1000000000000000.0": Text,
		"1234567890.12345": LongInteger + 5, "1234567890.123456": Text, "1.50000000000000000000": Number,
		"0.00000000000000000000": Number, "0.000000000000000000123": Number,
		"0." + strings.Repeat("0", 400) + "1": Text, "NaN": Text, "": Text, "-": Text, "1.2.3": Text,
	} {
		if got := Decimal([]byte(text)); got.Kind != want || string(got.Value) != text {
			t.Errorf("%s became %s of kind %d, want kind %d", text, got.Value, got.Kind, want)
		}
	}
}

func TestComputedDecimalsAreNumbersIfTheirWholePartFits(t *testing.T) {
	var cells Cells
	for text, want := range map[string]Cell{
		"1234.50":                 {[]byte("1234.50"), LongInteger + 2},
		"12.5000000000000000":     {[]byte("12.5"), Number},
		"0.33333333333333333333":  {[]byte("0.3333333333333333"), Number},
		"-123456789012345.25":     {[]byte("-123456789012345.25"), LongInteger + 2},
		"1234567890123456.000000": {[]byte("1234567890123456.000000"), Text},
	} {
		if got, _ := cells.Computed([]byte(text)); got.Kind != want.Kind || !bytes.Equal(got.Value, want.Value) {
			t.Errorf("%s became %s of kind %d", text, got.Value, got.Kind)
		}
	}
}

func TestDatesAreSerialsOnlyWhereAllProgramsAgree(t *testing.T) {
	var cells Cells
	for text, want := range map[string]string{
		"1900-03-01 00:00:00":   "61",
		"1970-01-01 12:00:00":   "25569.5",
		"1970-01-10 17:20:21":   "25578.722465277777",
		"9999-12-31 23:59:59":   "2958465.999988426",
		"1900-02-28 23:59:59":   "1900-02-28 23:59:59",
		"0001-01-01 01:02:03.5": "0001-01-01 01:02:03.5",
	} {
		moment, _ := time.Parse(time.DateTime, text)
		if got := cells.DateTime(moment); string(got.Value) != want || (got.Kind == Text) != (want == text) {
			t.Errorf("%s became %s of kind %d", text, got.Value, got.Kind)
		}
	}
}

func TestColumnLetters(t *testing.T) {
	for i, want := range map[int]string{0: "A", 25: "Z", 26: "AA", 701: "ZZ", 702: "AAA", MaxColumns - 1: "XFD"} {
		if got := columnLetters(i); got != want {
			t.Errorf("column %d is %s, want %s", i, got, want)
		}
	}
}

func FuzzTextSurvivesAnXMLParser(f *testing.F) {
	for b := range rune(128) {
		f.Add("12345678" + string(b))
	}
	f.Add(" _x0041_x0042_ \uFFFF全角，]]>")
	code := regexp.MustCompile(`_x[[:xdigit:]]{4}_`)
	encoder := NewEncoder(1, new(guided.Encoder))
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		// What lies past the end of a value must make no difference.
		value := []byte(text + "<<<<<<<<")[:len(text)]
		chunk := encoder.Encode([]Cell{{value, Text}}, MaxRows)
		var row struct {
			Text string `xml:"c>is>t"`
		}
		if err := xml.Unmarshal(chunk.xml, &row); err != nil {
			t.Fatal(err)
		}
		got := code.ReplaceAllStringFunc(row.Text, func(code string) string {
			r, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(r))
		})
		if got != text || int64(len(chunk.xml)) > MaxBytes(1, len(text)) {
			t.Errorf("%q became %s", text, chunk.xml)
		}
		if strings.Trim(text, " \t\n") != text && !bytes.Contains(chunk.xml, []byte(`xml:space="preserve"`)) {
			t.Errorf("%s would be trimmed", chunk.xml)
		}
	})
}
