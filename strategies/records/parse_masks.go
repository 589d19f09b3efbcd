// parse=swar and parse=simd: turn each 64 bytes into a bit mask of separators,
// and pick out the wanted ones by counting bits. There is no branch for a field
// or a row. SWAR builds the masks from eight bytes at a time in plain Go, SIMD
// from 32 at a time in AVX2. Unusual rows drop to the careful parser.

package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

func newSWARParser(w *worker) func() { return newMaskParser(w, vector.Portable()).parse }

func newSIMDParser(w *worker) func() { return newMaskParser(w, vector.Best()).parse }

const widestWindow = 1 << 20

type maskParser struct {
	*worker
	unusual *rowwise
	pattern vector.Pattern
	// A row has stride offsets, and indexes says which of them starts each wanted column.
	stride  int
	indexes []int

	size   int  // bytes in the next window
	halted bool // the last window stopped at something unusual
	masks  []vector.Masks
	bounds []uint32
}

func newMaskParser(w *worker, kernels vector.Kernels) *maskParser {
	w.kernels, w.kept = kernels, new(kept)
	wanted := make([]bool, w.reader.Fields)
	wanted[len(wanted)-1] = true
	for _, column := range w.columns {
		wanted[column] = true
		if column > 0 {
			wanted[column-1] = true
		}
	}
	p := &maskParser{worker: w, unusual: newRowwise(w), pattern: vector.NewPattern(wanted), size: window}
	before := make([]int, len(wanted))
	for i, isWanted := range wanted {
		if before[i] = p.stride; isWanted {
			p.stride++
		}
	}
	for _, column := range w.columns {
		p.indexes = append(p.indexes, before[column])
	}
	return p
}

func (p *maskParser) parse() {
	if p.halted {
		p.halted, p.size = false, carefulStretch
		p.unusual.parse(carefulStretch, p.unusual.careful)
		return
	}
	text, start, masks, traits, regular := p.classify()
	// Masks that were kept start at a multiple of 64 bytes, and so with the end of the row before.
	var first vector.Masks
	if start > 0 {
		first = masks[0]
		masks[0] = vector.Masks{Separators: first.Separators >> start << start, LineEnds: first.LineEnds >> start << start}
	}
	p.bounds = append(slices.Grow(p.bounds[:0], 1+p.pattern.Room(len(masks))), uint32(start))
	rows := p.kernels.Pick(text, masks, p.pattern, p.bounds[1:]) / p.stride
	bounds := p.bounds[:1+rows*p.stride]
	end := int(bounds[rows*p.stride])

	p.halted = !regular || end < lastLineEnd(masks) || rows == 0 && len(text) < p.size
	if p.size < window || end < p.size/2 && len(text) >= p.size && !p.halted {
		// Back up to speed, or up to the size of very wide rows. Longer ones still are left to the careful parser.
		p.halted, p.size = p.halted || p.size >= widestWindow, min(2*p.size, widestWindow)
	}
	if start > 0 {
		masks[0] = first
	}
	b := &p.batch
	b.Len, b.data, b.firstLine, b.bounds, b.stride, b.rowEnd = rows, text, p.line, bounds, p.stride, p.stride
	b.start = uint32(start)
	lines := rows
	if traits&vector.QuotedLineFeeds != 0 {
		lines = countLines(text[start:end])
	}
	b.consecutive = lines == rows
	p.rest, p.line = p.rest[end-start:], p.line+int64(lines)
	if rows > 0 {
		b.fill(p.indexes, traits)
	}
}

// classify returns the next window, whose first row begins at start, with its masks: those that
// framing kept if it can. It also says whether they reach the window's end.
func (p *maskParser) classify() (text []byte, start int, masks []vector.Masks, traits vector.Traits, regular bool) {
	size := min(p.size, len(p.rest))
	if offset, sameArray := p.kept.offset(p.rest); sameArray && offset < 0 {
		size = min(size, -offset)
	} else if sameArray && p.kept.startsRecord(offset) {
		from := offset / vector.Width
		text = p.kept.text[from*vector.Width:]
		text = text[:min(p.size, len(text))]
		return text, offset % vector.Width, p.kept.masks[from:][:(len(text)+vector.Width-1)/vector.Width], p.kept.traits, true
	}
	text = p.rest[:size]
	p.masks = slices.Grow(p.masks[:0], size/vector.Width+1)
	found := p.kernels.Classify(text, p.reader.Delimiter, p.masks)
	return text, 0, found.Masks, found.Traits, found.Regular == size
}
