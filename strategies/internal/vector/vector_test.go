package vector

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func padded(text, padding string) []byte {
	return []byte(text + strings.Repeat(padding, Width))[:len(text)]
}

// assembled returns the tiers to compare with the portable one.
func assembled(t *testing.T) []Kernels {
	if len(supported) == 1 {
		t.Skip("only the portable kernels run here")
	}
	return supported[1:]
}

func checkScanTwins(t *testing.T, text string, width uint8, want uint64) {
	wanted := make([]bool, width%70+1)
	for i := range wanted {
		wanted[i] = want>>(i%64)&1 == 1
	}
	pattern := NewPattern(wanted)
	scan := func(k Kernels) ([]Masks, int, Traits, []uint32) {
		data := padded(text, "x\n")
		found, lineEnds := k.Classify(data, ',', make([]Masks, len(text)/Width+1)), 0
		for _, m := range found.Masks {
			lineEnds += bits.OnesCount64(m.LineEnds)
		}
		if lineEnds != found.LineEnds {
			t.Fatalf("%q: counted %d line ends, and marked %d", text, found.LineEnds, lineEnds)
		}
		bounds := make([]uint32, pattern.Room(len(found.Masks)))
		return found.Masks, found.Regular, found.Traits, bounds[:k.Pick(data, found.Masks, pattern, bounds)]
	}
	twinMasks, twinRegular, twinTraits, twinBounds := scan(Portable())
	for i, k := range assembled(t) {
		masks, regular, traits, bounds := scan(k)
		if !slices.Equal(masks, twinMasks) || regular != twinRegular || !slices.Equal(bounds, twinBounds) || regular == len(text) && traits != twinTraits {
			t.Fatalf("kernels %d, %q:\n%x %d %b %v\n%x %d %b %v", i, text, masks, regular, traits, bounds, twinMasks, twinRegular, twinTraits, twinBounds)
		}
		if lines, quotes := k.Survey([]byte(text)); lines != strings.Count(text, "\n") || quotes != strings.Contains(text, `"`) {
			t.Fatalf("kernels %d, %q: %d lines, quotes %v", i, text, lines, quotes)
		}
	}
}

func TestScanTwinsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fields := []string{"", "a", "some longer text", `""`, `"a,b"`, "\"a\nb\"", `"a""b"`, "a\r", `a"b`, `"a"b`, "\"a\"\r", ",", "\n"}
	for range 5000 {
		width, kinds := random.IntN(70)>>random.IntN(6), 1+random.IntN(len(fields))
		var text strings.Builder
		for i := range random.IntN(200) {
			text.WriteString(fields[random.IntN(kinds)])
			text.WriteByte(",\n"[(i%(width+1)+1)/(width+1)])
		}
		checkScanTwins(t, text.String(), uint8(width), random.Uint64())
	}
}

func FuzzScanTwins(f *testing.F) {
	f.Add(strings.Repeat("a,\"b\"\"\n\"\r\n", 20), uint8(1), uint64(3))
	f.Fuzz(checkScanTwins)
}

func TestPickFindsWantedSeparators(t *testing.T) {
	pattern := NewPattern([]bool{true, false, true})
	text := padded("a,\"b,\n\",c\nd,e,f\ng\"", "\n")
	found := Best().Classify(text, ',', make([]Masks, 1))
	bounds := make([]uint32, pattern.Room(1))
	bounds = bounds[:Best().Pick(text, found.Masks, pattern, bounds)]
	if want := []uint32{2, 10, 12, 16}; found.Regular != 17 || !slices.Equal(bounds, want) {
		t.Errorf("got %v up to %d, want %v up to 17", bounds, found.Regular, want)
	}
}

func checkDecimals(t *testing.T, text string) {
	want, err := strconv.ParseFloat(text, 64)
	plain := err == nil && strings.Trim(text, "-.0123456789") == "" && !strings.ContainsAny(text, "eE_xXpP")
	n := uint32(len(text))
	fields := Fields{padded("7,"+text, "5"), []uint32{0, 2, 2, n + 3, 0, 2, 0, 2, 2, n + 3}, 2}
	for _, k := range Supported() {
		values := make([]float64, 5)
		all := k.Decimals(fields, '.', values)
		for _, got := range []float64{values[1], values[4]} {
			if math.IsNaN(got) && (all || plain && n <= 8) || !math.IsNaN(got) && (!plain || got != want) || values[0] != 7 {
				t.Fatalf("%q: got %v, all %v", text, values, all)
			}
		}
	}
}

// checkUniformDecimals is for the kernels that take the form of a column from its first field.
func checkUniformDecimals(t *testing.T, first, text string) {
	texts := append(slices.Repeat([]string{first}, 7), text)
	for _, k := range Supported() {
		values := make([]float64, len(texts))
		k.Decimals(column(texts, "5"), '.', values)
		for i, got := range values {
			if want := PlainDecimal([]byte(texts[i]), '.'); got != want && (!math.IsNaN(got) || !math.IsNaN(want) && len(texts[i]) <= 8) {
				t.Fatalf("tier %d, %q: got %v", k.Tier, texts, values)
			}
		}
	}
}

func TestDecimalsMatchStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const alphabet = "0123456789012345678901234567890123456789....--+e/: \x00\xb0"
	for range 100_000 {
		text := make([]byte, random.IntN(18)>>random.IntN(2))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkDecimals(t, string(text))
		checkUniformDecimals(t, []string{"7", "-1.5", ".25", "0.125", string(text)}[random.IntN(5)], string(text))
	}
}

func FuzzDecimals(f *testing.F) {
	f.Add("-12.5")
	f.Fuzz(checkDecimals)
}
