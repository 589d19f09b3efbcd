package vector

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var scientificNumber = regexp.MustCompile(`^-?(\d*)(?:\.(\d*))?(?:[eE][-+]?\d\d?)?$`)

func checkScientific(t *testing.T, text string) {
	s, ok := ReadScientific([]byte(text), '.')
	m := scientificNumber.FindStringSubmatch(text)
	if want := m != nil && m[1]+m[2] != "" && len(m[1]+m[2]) <= 100 && len(strings.TrimLeft(m[1]+m[2], "0")) <= ScientificDigits; ok != want {
		t.Fatalf("%q is read: %v", text, ok)
	}
	if !ok {
		return
	}
	got, _ := new(big.Rat).SetString(fmt.Sprintf("%de%d", s.Coefficient, s.Exponent))
	if want, _ := new(big.Rat).SetString(strings.TrimPrefix(text, "-")); got.Cmp(want) != 0 || s.Negative != (text[0] == '-') {
		t.Fatalf("%q gave %+v", text, s)
	}
	want, _ := strconv.ParseFloat(text, 64)
	if got, ok := s.Float(); ok != (-27 <= s.Exponent && s.Exponent <= 0) || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q gave %v, %v", text, got, ok)
	}
}

func TestScientificMatchesRationalsAndStrconv(t *testing.T) {
	for _, text := range []string{
		"0", "-0.0", "9007199254740993", "9007199254740995", "4503599627370496.5", "4503599627370496.501", "9999999999999999999",
		"18446744073709551617", "0.00000000000000000000000000", "1e", "1e-", "e5", ".e5", "1.e5", "1e100", "1e1.", "-", "",
	} {
		checkScientific(t, text)
	}
	random := rand.New(rand.NewPCG(9, 10))
	for range 30_000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(40)-20)
		text := []byte(strconv.FormatFloat(value, "efgE"[random.IntN(4)], max(random.IntN(30)-8, -1), 64))
		if random.IntN(4) == 0 {
			text[random.IntN(len(text))] = "0.-+e/: \xb0"[random.IntN(9)]
		}
		checkScientific(t, string(text))
	}
}

func FuzzScientific(f *testing.F) {
	f.Add("-2.720958231063809e-08")
	f.Fuzz(checkScientific)
}
