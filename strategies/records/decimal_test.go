package records

import (
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
)

const numberPattern = `[-+]?([0-9]{1,22}(\.[0-9]{0,22})?|\.[0-9]{1,22})([eE][-+]?[0-9]{1,3})?`

func checkNumbers(fail func(string, ...any), a, b string) {
	x, _ := new(big.Rat).SetString(a)
	y, _ := new(big.Rat).SetString(b)
	if got := pointNotation.Compare([]byte(a), []byte(b)); got != x.Cmp(y) {
		fail("Compare(%s, %s) = %d", a, b, got)
	}
	nearest, _ := strconv.ParseFloat(a, 64)
	if got := approximate(pointNotation, []byte(a)); got != nearest {
		fail("approximate(%s) = %v", a, got)
	}
	if other := approximate(pointNotation, []byte(b)); other == nearest && Faithful([]byte(a), nearest) && Faithful([]byte(b), other) && x.Cmp(y) != 0 {
		fail("%s and %s are both called faithful", a, b)
	}
}

func TestNumbersMatchRationals(t *testing.T) {
	for _, pair := range [][2]string{
		{"9007199254740993", "9007199254740992"}, {"1e400", "1e401"}, {"1e-400", "0"}, {"-0", "0.0"},
		{"100", "1E+2"}, {"0.1", "0.10000000000000000001"}, {"-1e-400", "-2e-400"}, {"4e-324", "5e-324"},
	} {
		checkNumbers(t.Errorf, pair[0], pair[1])
	}
	random := rand.New(rand.NewPCG(7, 8))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	digits := func() string {
		return pick("0", "1", "10", "007", "9007199254740992", "9007199254740993", strconv.Itoa(random.Int()))
	}
	number := func() string {
		return pick("", "-", "+") + digits() + pick("", ".", "."+digits()) + pick("", "", "e1", "E-16", "e+310", "e-330")
	}
	for range 10_000 {
		checkNumbers(t.Errorf, number(), number())
	}
}

func FuzzNumbers(f *testing.F) {
	f.Add("-1.5e3", "1,234.5")
	plain := regexp.MustCompile(`^` + numberPattern + `$`)
	f.Fuzz(func(t *testing.T, a, b string) {
		if plain.MatchString(a) && plain.MatchString(b) {
			checkNumbers(t.Fatalf, a, b)
		} else if commaNotation.reads([]byte(a)) == math.IsNaN(approximate(commaNotation, []byte(a))) {
			t.Fatalf("%q is a number to one reader only", a)
		}
	})
}

func TestGrouping(t *testing.T) {
	for text, want := range map[string]float64{"1.234.567,5": 1234567.5, "1\u00a0234,5": 1234.5, "1'234": 1234, "−2,5": -2.5} {
		if got := approximate(commaNotation, []byte(text)); got != want {
			t.Errorf("%q = %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"1.23", "0.123", "1234.567", "1.234.56", "1 2", "1,2,3", "", "-", ",", "1e", "e5", "1e+-5", "NaN", "Inf", "0x10", "1_000"} {
		if got := approximate(commaNotation, []byte(text)); !math.IsNaN(got) {
			t.Errorf("%q = %v, want no number", text, got)
		}
	}
}

func approximate(n Notation, text []byte) float64 {
	value, _ := n.float(text)
	return value
}
