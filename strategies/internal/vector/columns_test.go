package vector

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomTexts(random *rand.Rand, n, longest int) (texts []string) {
	for range n {
		text := make([]byte, random.IntN(longest+1)>>random.IntN(3))
		for i := range text {
			text[i] = byte(random.IntN(256))
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestConcatJoinsEachRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := 1; width < 5; width++ {
		var columns []Fields
		rows := make([]string, 300)
		for range width {
			texts := randomTexts(random, len(rows), 100)
			columns = append(columns, column(texts, ","))
			for row, text := range texts {
				rows[row] += text + "\x00"
			}
		}
		for _, k := range Supported() {
			ends := make([]uint32, len(rows))
			if got := k.Concat(nil, columns, ends); string(got) != strings.Join(rows, "") || !slices.Equal(ends, column(rows, "").Bounds[1:]) {
				t.Errorf("tier %d, %d columns: wrong text or ends", k.Tier, width)
			}
		}
	}
}

func TestScatterTwinsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const rows, parts, size = 400, 7, 4000
	keys, values, hashes := column(randomTexts(random, rows, 135), ","), column(randomTexts(random, rows, 135), ";"), make([]uint32, rows)
	for i := range hashes {
		hashes[i] = random.Uint32()
	}
	scatter := func(k Kernels) (filled [][]byte, stops []int) {
		memory, pages := make([]byte, parts*size), make([]Page, parts)
		for i := range pages {
			pages[i] = Page{i * size, (i + 1) * size}
		}
		for row := 0; row < rows; row++ {
			row += k.Scatter(memory, pages, hashes[row:], keys.From(row), values.From(row))
			stops = append(stops, row)
		}
		for i, page := range pages {
			filled = append(filled, memory[i*size:page.Next])
		}
		return filled, stops
	}
	want, wantStops := scatter(Portable())
	for _, k := range assembled(t) {
		if got, stops := scatter(k); !slices.EqualFunc(got, want, bytes.Equal) || !slices.Equal(stops, wantStops) {
			t.Errorf("tier %d stops at %v, not %v, or fills the pages otherwise", k.Tier, stops, wantStops)
		}
	}
}

func TestAccumulateSkipsMissingValuesAndStopsBeforeOverflow(t *testing.T) {
	values := []int64{5, NotFixed, -7, math.MaxInt64 - 2, 3, math.MinInt64 + 1}
	for _, k := range Supported() {
		totals := slices.Repeat([]Totals{{Min: math.MaxInt64, Max: math.MinInt64}}, 2)
		done := k.Accumulate(totals, []uint32{0, 0, 0, 1, 0, 1, 0}, []uint32{0, 1, 2, 3, 4, 4, 0}, values)
		if want := []Totals{{-7, 5, 1, 3}, {values[3], values[3], values[3], 1}}; done != 5 || !slices.Equal(totals, want) {
			t.Errorf("tier %d did %d rows: %v", k.Tier, done, totals)
		}
		if done := k.Accumulate(totals, []uint32{0, 0}, []uint32{2, 5}, values); done != 1 {
			t.Errorf("tier %d did %d rows before a sum too low", k.Tier, done)
		}
	}
}
