package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Picker finds some fields in rows of one width, with no branch for a field or a row.
// It is the heart of the fast parsers, for callers that want the fields as they are written.
type Picker struct {
	// Bounds holds offsets that follow separators, the same number for each row and one for the end.
	// If every column is wanted, those are the starts of all fields.
	Bounds []uint32

	kernels   vector.Kernels
	delimiter byte
	pattern   vector.Pattern
	// A row has stride offsets, and indexes says which of them starts each wanted column.
	stride  int
	indexes []int
	text    []byte
	masks   []vector.Masks
}

// NewPicker returns a picker of the columns at the given indexes, in rows of width fields.
func NewPicker(delimiter byte, width int, columns []int) *Picker {
	return newPicker(vector.Best(), delimiter, width, columns)
}

func newPicker(kernels vector.Kernels, delimiter byte, width int, columns []int) *Picker {
	inRow := func(column int) bool { return column != Absent && column < width }
	// A field needs the separators on both its sides, and a row its line end.
	wanted := make([]bool, width)
	wanted[width-1] = true
	for _, column := range columns {
		if inRow(column) {
			wanted[column] = true
			if column > 0 {
				wanted[column-1] = true
			}
		}
	}
	p := &Picker{kernels: kernels, delimiter: delimiter, pattern: vector.NewPattern(wanted), indexes: slices.Repeat([]int{Absent}, len(columns))}
	before := make([]int, width)
	for i, isWanted := range wanted {
		if before[i] = p.stride; isWanted {
			p.stride++
		}
	}
	for i, column := range columns {
		if inRow(column) {
			p.indexes[i] = before[column]
		}
	}
	return p
}

// Pick finds the rows in the first 32 KiB of text, which has [blocks.Padding] behind it, and returns their number and
// length. It stops near a row of another width or with a stray quote. If it finds none, [Record.Split] can take one.
func (p *Picker) Pick(text []byte) (rows, length int) {
	p.text = text[:min(len(text), window)]
	rows = p.pick(p.text, 0, p.classify(p.text).Masks)
	return rows, p.end()
}

// Column returns the fields of a wanted column, with their quotes and with the CR of a CRLF.
func (p *Picker) Column(i int) vector.Fields {
	return vector.Fields{Data: p.text, Bounds: p.Bounds[min(p.indexes[i], len(p.Bounds)):], Stride: p.stride}
}

func (p *Picker) classify(text []byte) vector.Classified {
	p.masks = slices.Grow(p.masks[:0], len(text)/vector.Width+1)
	return p.kernels.Classify(text, p.delimiter, p.masks)
}

// pick sets the bounds of the rows from text[start] on. Start lies within the first masks.
func (p *Picker) pick(text []byte, start int, masks []vector.Masks) (rows int) {
	if start > 0 {
		first := masks[0]
		defer func() { masks[0] = first }()
		masks[0] = vector.Masks{Separators: first.Separators >> start << start, LineEnds: first.LineEnds >> start << start}
	}
	p.Bounds = append(slices.Grow(p.Bounds[:0], 1+p.pattern.Room(len(masks))), uint32(start))
	rows = p.kernels.Pick(text, masks, p.pattern, p.Bounds[1:]) / p.stride
	p.keepRows(rows)
	return rows
}

func (p *Picker) keepRows(rows int) { p.Bounds = p.Bounds[:1+rows*p.stride] }

// end returns the offset after the last row.
func (p *Picker) end() int { return int(p.Bounds[len(p.Bounds)-1]) }
