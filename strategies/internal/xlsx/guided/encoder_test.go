package guided

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
)

func inflate(t *testing.T, pieces []byte) []byte {
	t.Helper()
	text, err := io.ReadAll(flate.NewReader(bytes.NewReader(append(pieces, 3, 0))))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Hints that have nothing to do with the text must still give it back.
func FuzzAnyHintsRoundTrip(f *testing.F) {
	f.Add([]byte{}, []byte{}, uint8(1))
	f.Add([]byte("a"), []byte{0, 1, 0}, uint8(255))
	f.Add([]byte("<c>12</c><c>345</c>"), []byte{3, 2, 0, 7, 3, 1, 0, 0, 0, 9, 40, 1}, uint8(200))
	var e Encoder
	f.Fuzz(func(t *testing.T, unit, hints []byte, repeats uint8) {
		text := bytes.Repeat(unit, int(repeats))
		var fields []Field
		for at := uint32(0); len(hints) >= 3; hints = hints[3:] {
			start := at + uint32(hints[0])
			if at = start + uint32(hints[1]); int(at) <= len(text) {
				fields = append(fields, Field{start, at, uint32(hints[2])})
			}
		}
		if got := inflate(t, e.Append(e.Append(nil, text, fields), text, nil)); !bytes.Equal(got, append(text, text...)) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestRepeatsAtTheEdgeOfTheWindow(t *testing.T) {
	for _, distance := range []int{window - 1, window, window + 1} {
		text := make([]byte, distance)
		_, _ = rand.NewChaCha8([32]byte{}).Read(text)
		text = append(text, text...)
		fields := []Field{{8, 20, 0}, {uint32(distance + 8), uint32(distance + 20), 0}}
		packed := new(Encoder).Append(nil, text, fields)
		if !bytes.Equal(inflate(t, packed), text) {
			t.Errorf("distance %d: the text changed", distance)
		}
		if matched := len(packed) < len(text)*2/3; matched != (distance <= window) {
			t.Errorf("distance %d: %d bytes became %d", distance, len(text), len(packed))
		}
	}
}

func TestCodesStayCompleteAndWithinFifteenBits(t *testing.T) {
	counts := []uint32{1, 1}
	for len(counts) < distanceSymbols { // Fibonacci counts make the deepest tree.
		counts = append(counts, counts[len(counts)-1]+counts[len(counts)-2])
	}
	codes := make([]code, len(counts))
	buildCodes(codes, counts)
	space := 0
	for _, c := range codes {
		if c.size < 1 || c.size > maxCodeBits {
			t.Fatalf("a code has %d bits", c.size)
		}
		space += 1 << (maxCodeBits - c.size)
	}
	if space != 1<<maxCodeBits {
		t.Errorf("the codes fill %d of %d", space, 1<<maxCodeBits)
	}
}

func TestTablesComeOutAboutAsSmallAsFromAGeneralEncoder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"north", "south", "a longer value that repeats", "东京", ""}
	var text []byte
	var fields []Field
	for row := range 3000 {
		for column, value := range []any{row, words[random.IntN(len(words))], random.Uint64()} {
			text = fmt.Appendf(text, `<cell at="%c%d" kind="plain">`, 'A'+column, row)
			start := len(text)
			text = fmt.Append(text, value)
			fields = append(fields, Field{uint32(start), uint32(len(text)), uint32(column)})
			text = append(text, "</cell>"...)
		}
	}
	var general bytes.Buffer
	w, _ := flate.NewWriter(&general, 5)
	_, _ = w.Write(text)
	_ = w.Close()
	packed := new(Encoder).Append(nil, text, fields)
	if !bytes.Equal(inflate(t, packed), text) {
		t.Error("the text changed")
	}
	if len(packed) > general.Len()*11/10 {
		t.Errorf("%d bytes, against %d", len(packed), general.Len())
	}
}
