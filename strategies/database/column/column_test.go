package column

import (
	"bytes"
	"cmp"
	"math/big"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/bulkbench/bulkbench/strategies/records"
)

func TestKeysSortLikeTheirValues(t *testing.T) {
	text, integer := &Column{Kind: Text}, &Column{Kind: Integer}
	rapid.Check(t, func(t *rapid.T) {
		var keys, texts [2][]byte
		var numbers [2]int64
		for i := range keys {
			texts[i], numbers[i] = rapid.SliceOfN(rapid.ByteMax(2), 0, 2).Draw(t, "text"), rapid.Int64().Draw(t, "number")
			keys[i] = integer.AppendKey(text.AppendKey(nil, texts[i]), strconv.AppendInt(nil, numbers[i], 10))
		}
		if want := cmp.Or(bytes.Compare(texts[0], texts[1]), cmp.Compare(numbers[0], numbers[1])); bytes.Compare(keys[0], keys[1]) != want {
			t.Fatalf("the keys %q do not compare as %d", keys, want)
		}
	})
}

// FuzzConvert checks that no kind panics, and that a number that is accepted keeps its value.
func FuzzConvert(f *testing.F) {
	for _, seed := range []string{"", "-0012.50", "1e-3", "+5.", "2024-01-02T03:04:05.6+02", "-", "true", `{"a":[1e5,"\\"]}`, "1 Dec 2026 1:02 PM"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for kind := Other; kind <= Unloadable; kind++ {
			c := Column{Kind: kind, Scale: 3, DateFormat: DayFirst, Binary: kind == JSON, Notation: records.Notation{Point: '.'}}
			sent, err := c.Convert([]byte(text))
			if err != nil || !c.Numeric() {
				continue
			}
			got, ok := new(big.Rat).SetString(string(sent))
			if _, err := strconv.ParseFloat(text, 64); !ok {
				t.Fatalf("%q became %q, which is no number", text, sent)
			} else if err != nil || got.Sign() == 0 {
				continue
			}
			if want, ok := new(big.Rat).SetString(text); ok && got.Cmp(want) != 0 {
				t.Fatalf("%q became %q", text, sent)
			}
		}
	})
}
