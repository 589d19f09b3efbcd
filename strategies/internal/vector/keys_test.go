package vector

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// column lays texts out with a stride of one, and with junk between and behind them.
func column(texts []string, junk string) Fields {
	f := Fields{Bounds: []uint32{0}, Stride: 1}
	for _, text := range texts {
		f.Data = append(append(f.Data, text...), junk...)
		f.Bounds = append(f.Bounds, uint32(len(f.Data)))
	}
	f.Data = padded(string(f.Data), junk)
	return f
}

// nearTwins returns keys of every length, each beside one that differs in a single byte or in its length.
func nearTwins() (keys, others []string) {
	for length := range 140 {
		key := strings.Repeat("k", length)
		keys, others = append(keys, key, key), append(others, key, key+"k")
		for at := range length {
			keys, others = append(keys, key), append(others, key[:at]+"j"+key[at+1:])
		}
	}
	return keys, others
}

func TestMatchAndHashSeeEveryByteAndNoMore(t *testing.T) {
	keys, others := nearTwins()
	var ids, want []uint32
	for i := range keys {
		if ids = append(ids, uint32(i)); keys[i] != others[i] {
			want = append(want, uint32(i))
		}
	}
	for _, k := range Supported() {
		if missed := k.Match(column(keys, ","), column(others, ";"), ids, make([]uint32, len(ids))); !slices.Equal(missed, want) {
			t.Errorf("tier %d misses %d rows, not %d", k.Tier, len(missed), len(want))
		}
		seed, a, b := NewSeed(), make([]uint32, len(keys)), make([]uint32, len(keys))
		k.Hash(column(keys, ","), seed, a)
		k.Hash(column(others, ";"), seed, b)
		collisions := 0
		for i := range keys {
			if keys[i] == others[i] && a[i] != b[i] {
				t.Fatalf("tier %d hashes past the end of %q", k.Tier, keys[i])
			} else if keys[i] != others[i] && a[i] == b[i] {
				collisions++
			}
		}
		if collisions > 1 {
			t.Errorf("tier %d: %d collisions", k.Tier, collisions)
		}
	}
}

func TestProbeFindsEachPlaceOfABucket(t *testing.T) {
	buckets := []Bucket{{Hashes: [4]uint32{1, 9, 5, 7}, IDs: [4]uint32{10, 11, 12, 13}}, {Hashes: [4]uint32{1<<31 | 3}, IDs: [4]uint32{14}}}
	for _, k := range Supported() {
		ids := make([]uint32, 6)
		if k.Probe(buckets, 31, []uint32{8, 1<<31 | 3, 0, 7, 4, 99}, ids); !slices.Equal(ids, []uint32{11, 14, 10, 13, 12, 10}) {
			t.Errorf("tier %d: %v", k.Tier, ids)
		}
	}
}

var plainNumber = regexp.MustCompile(`^-?(\d*)(?:\.(\d*))?$`)

func checkFixed(t *testing.T, text string, scale uint8) {
	scale %= FixedDigits + 1
	want := int64(NotFixed)
	if m := plainNumber.FindStringSubmatch(text); m != nil && m[1]+m[2] != "" && len(m[2]) <= int(scale) && len(m[1])+int(scale) <= FixedDigits {
		exact, _ := new(big.Rat).SetString(text)
		want = exact.Mul(exact, big.NewRat(PowersOfTen[scale], 1)).Num().Int64()
	}
	zero := "." + strings.Repeat("0", int(scale))
	if scale == 0 {
		zero = "0"
	}
	texts, wants := slices.Repeat([]string{zero}, 9), make([]int64, 9)
	texts[len(text)%9], wants[len(text)%9] = text, want
	for _, k := range Supported() {
		values := make([]int64, len(texts))
		if all := k.Fixed(column(texts, "5"), '.', int(scale), values); !slices.Equal(values, wants) || all != (want != NotFixed) {
			t.Fatalf("tier %d, %q at scale %d: got %v, all %v", k.Tier, text, scale, values, all)
		}
	}
}

func TestFixedMatchesRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 50_000 {
		text := make([]byte, random.IntN(21)>>random.IntN(2))
		for i := range text {
			text[i] = byte('0' + random.IntN(10))
		}
		for _, odd := range []byte{'.', ".-+e/: \x00\xb0"[random.IntN(9)]}[:random.IntN(3)] {
			if len(text) > 0 {
				text[random.IntN(len(text))] = odd
			}
		}
		checkFixed(t, "-"[:random.IntN(2)]+string(text), uint8(random.IntN(19)>>random.IntN(4)))
	}
}

func FuzzFixed(f *testing.F) {
	f.Add("-12.5", uint8(2))
	f.Fuzz(checkFixed)
}
