package groupmax

import "testing"

func TestSameMaxima(t *testing.T) {
	const winners = "v;x;k\n9.0;;a\n2.5;;b c\n2.5;;d\n"
	form := layout{delimiter: ';', header: true, key: 2, value: 0}
	for printed, right := range map[string]struct{ whole, cutOff bool }{
		"a,9.0\nb c,2.5\nd,2.5\n":   {true, true},
		"a,9\nd,2.5\n\"b c\",2.5\n": {true, true},
		"a,9.0\nd,2.5\ne,2.5\n":     {false, true},
		"":                          {},
		"a\n":                       {},
		"a,9.0\nb c,2.5\n":          {},
		"a,9.1\nb c,2.5\nd,2.5\n":   {},
		"a,9.0\nb c,2.4\nd,2.4\n":   {},
		"d,9.0\nb c,2.5\na,2.5\n":   {},
		"b c,2.5\nd,2.5\na,9.0\n":   {},
	} {
		for cutOff, want := range map[bool]bool{false: right.whole, true: right.cutOff} {
			if err := sameMaxima([]byte(printed), []byte(winners), form, cutOff); (err == nil) != want {
				t.Errorf("%q, cut off %t: got %v", printed, cutOff, err)
			}
		}
	}
}
