package vector

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// tokensOneByOne is what JSONTokens promises, a byte at a time.
func tokensOneByOne(text string, initial byte) (offsets []uint32) {
	inside, escaped := false, false
	for i, c := range []byte(text) {
		isQuote := c == '"' && !escaped
		inside, escaped = inside != isQuote, c == '\\' && !escaped
		if c == '\n' && inside {
			break
		}
		opensKey := isQuote && inside && text[i+1]&0x7f == initial
		if c == '\n' || c == '\\' || !inside && (c == '{' || c == '}') || opensKey {
			offsets = append(offsets, uint32(i+1))
		}
	}
	return offsets
}

func checkLogKernels(t *testing.T, text string) {
	text += "\n"
	data := []byte(text + strings.Repeat("\"\n{ ", Width/4))[:len(text)]
	var initials Initials
	initials.Add('k')
	var members []uint32
	for i := range len(text) {
		if strings.IndexByte("\" \n", text[i]) >= 0 {
			members = append(members, uint32(i+1))
		}
	}
	for _, k := range Supported() {
		if got := k.FindAll(data, NewByteSet("\" \n"), make([]uint32, len(members)+2*Width)); !slices.Equal(got, members) {
			t.Fatalf("tier %v finds %v in %q, want %v", k.Tier, got, text, members)
		}
		want := tokensOneByOne(text, 'k')
		if got := k.JSONTokens(data, &initials, make([]uint32, len(want)+2*Width)); !slices.Equal(got, want) {
			t.Fatalf("tier %v has tokens %v in %q, want %v", k.Tier, got, text, want)
		}
	}
}

func TestLogKernels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		pieces := []string{`"`, `\`, `\\\`, "k", `"k"`, "x", "{", "}", " ", "\xeb\x00\xa2", `"K`, "}\n"}[random.IntN(3) : 3+random.IntN(10)]
		var text strings.Builder
		for range random.IntN(200) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkLogKernels(t, text.String())
	}
}

func FuzzLogKernels(f *testing.F) {
	f.Add(`{"k":"a\\\"}","b":{"key":[1]}}` + strings.Repeat("\n", 200))
	f.Fuzz(checkLogKernels)
}
