package records

import (
	"strings"
	"testing"
)

func TestAppendPlain(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-0": "0", "007": "7", "+1200": "1200", "-1,234.50": "-1234.50", ".05": "0.05", "0.000": "0.000", "5.": "5",
		"1.5e3": "1500", "12e-4": "0.0012", "−3": "-3", "123456789012345678901234567890.1": "123456789012345678901234567890.1",
		"1e999": "out of range", "1,5": "decimal mark", "0x10": "not a number", "": "not a number",
	} {
		plain, err := pointNotation.AppendPlain(nil, []byte(text))
		if err == nil && string(plain) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q, %v; want %q", text, plain, err, want)
		}
	}
	if plain, _ := commaNotation.AppendPlain(nil, []byte("1.234,50")); string(plain) != "1234.50" {
		t.Errorf("got %q", plain)
	}
}
