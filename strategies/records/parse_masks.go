// parse=swar and parse=simd: turn each 64 bytes into a bit mask of separators,
// and pick out the wanted ones by counting bits. There is no branch for a field
// or a row. SWAR builds the masks from eight bytes at a time in plain Go, SIMD
// in vector registers. Unusual rows drop to the careful parser.

package records

import "github.com/bulkbench/bulkbench/strategies/internal/vector"

func newSWARParser(w *worker) func() { return newMaskParser(w, vector.Portable()).parse }

func newSIMDParser(w *worker) func() { return newMaskParser(w, vector.Best()).parse }

const widestWindow = 1 << 20

type maskParser struct {
	*worker
	picker *Picker

	size   int  // bytes in the next window
	halted bool // the last window stopped at something unusual
}

func newMaskParser(w *worker, kernels vector.Kernels) *maskParser {
	w.kernels, w.kept = kernels, new(keptMasks)
	return &maskParser{worker: w, picker: newPicker(kernels, w.reader.Delimiter, w.reader.RowFields, w.columns), size: window}
}

// A maskedText is a window of text with its masks. Its first row begins at start.
type maskedText struct {
	text   []byte
	start  int
	masks  []vector.Masks
	traits vector.Traits
	// regular says that the masks reach the end of the text.
	regular bool
}

func (p *maskParser) parse() {
	if p.halted {
		p.halted, p.size = false, carefulStretch
		p.careful.parse(carefulStretch, p.careful.splitCarefully)
		return
	}
	m := p.nextWindow()
	rows := p.picker.pick(m.text, m.start, m.masks)
	if p.reader.RowFields > p.reader.Fields {
		rows = p.stopAtFilledSpare(m.text, rows)
	}
	end := p.picker.end()
	p.halted = !m.regular || end < lastLineEnd(m.masks) || rows == 0 && len(m.text) < p.size
	p.resize(len(m.text), end)
	p.emit(m, rows, end)
}

// nextWindow takes the masks that framing kept if it can, and otherwise makes them.
func (p *maskParser) nextWindow() maskedText {
	size := min(p.size, len(p.rest))
	if offset, sameArray := p.kept.offset(p.rest); sameArray && offset < 0 {
		size = min(size, -offset)
	} else if sameArray && p.kept.startsRecord(offset) {
		return p.kept.window(offset, p.size)
	}
	found := p.picker.classify(p.rest[:size])
	return maskedText{p.rest[:size], 0, found.Masks, found.Traits, found.Regular == size}
}

// stopAtFilledSpare ends the rows before the first whose spare last field is not empty.
func (p *maskParser) stopAtFilledSpare(text []byte, rows int) int {
	bounds, stride := p.picker.Bounds, p.picker.stride
	for row := range rows {
		if !p.reader.endsEmpty(text[bounds[row*stride]:bounds[(row+1)*stride]]) {
			p.picker.keepRows(row)
			return row
		}
	}
	return rows
}

// resize doubles the window: back up to speed after something unusual, or up to the
// size of very wide rows. Longer ones still are left to the careful parser.
func (p *maskParser) resize(offered, used int) {
	if wideRows := used < p.size/2 && offered >= p.size && !p.halted; wideRows || p.size < window {
		p.halted, p.size = p.halted || p.size >= widestWindow, min(2*p.size, widestWindow)
	}
}

// emit fills the batch with the rows that were picked, and moves past them.
func (p *maskParser) emit(m maskedText, rows, end int) {
	lines := rows
	if m.traits&vector.QuotedLineFeeds != 0 {
		lines = countLines(m.text[m.start:end])
	}
	p.batch.fill(rows, parsedRows{
		data: m.text, start: uint32(m.start), offset: p.offset() - int64(m.start), firstLine: p.line,
		bounds: p.picker.Bounds, stride: p.picker.stride, rowEnd: p.picker.stride, consecutive: lines == rows,
	}, p.picker.indexes, m.traits)
	p.rest, p.line = p.rest[end-m.start:], p.line+int64(lines)
}
