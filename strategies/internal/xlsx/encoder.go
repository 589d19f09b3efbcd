package xlsx

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bulkbench/bulkbench/strategies/internal/xlsx/guided"
)

// Compressor deflates XML as [guided.Encoder] does: into pieces that can be joined.
// It may ignore the fields.
type Compressor interface {
	Append(dst, xml []byte, fields []guided.Field) []byte
}

// Chunk is a piece of a sheet, before and after compression.
type Chunk struct {
	xml, deflated []byte
	rows          int
}

// MaxBytes bounds the XML of so many cells, which hold so many bytes of text or binary data.
func MaxBytes(cells, text int) int64 {
	const cellMarkup = 160 // with a number, and with the row's markup
	return int64(cells)*cellMarkup + int64(text)*int64(maxEscapedByte)
}

// Encoder turns rows into chunks. Each goroutine needs its own.
type Encoder struct {
	compressor Compressor
	// A cell is its column's opening, the row number, its kind's head, the value, its kind's tail.
	openings     []snippet
	heads, tails [Kinds]snippet

	chunk  Chunk
	fields []guided.Field
}

// NewEncoder returns an encoder for rows of so many columns.
func NewEncoder(columns int, compressor Compressor) *Encoder {
	e := &Encoder{compressor: compressor, openings: make([]snippet, columns)}
	for i := range e.openings {
		e.openings[i] = newSnippet(`<c r="` + columnLetters(i))
	}
	for kind := Text; kind < Kinds; kind++ {
		head, tail := `"`, `</v></c>`
		if style := kind.style(); style != 0 {
			head += fmt.Sprintf(` s="%d"`, style)
		}
		switch kind {
		case Text, Heading:
			head, tail = head+` t="inlineStr"><is><t>`, `</t></is></c>`
		case Bool:
			head += ` t="b"><v>`
		default:
			head += `><v>`
		}
		e.heads[kind], e.tails[kind] = newSnippet(head), newSnippet(tail)
	}
	return e
}

// Encode makes a chunk of whole rows, numbered from first. It is valid until the next call.
func (e *Encoder) Encode(cells []Cell, first int) Chunk {
	xml := e.chunk.xml[:0]
	e.fields, e.chunk.rows = e.fields[:0], len(cells)/len(e.openings)
	for width := len(e.openings); len(cells) > 0; cells = cells[width:] {
		xml = e.appendRow(xml, cells[:width], first)
		first++
	}
	e.chunk.xml = xml
	return e.compress()
}

// encodeMarkup makes a chunk of XML that is not rows.
func (e *Encoder) encodeMarkup(xml string) Chunk {
	e.chunk.xml, e.chunk.rows, e.fields = append(e.chunk.xml[:0], xml...), 0, e.fields[:0]
	return e.compress()
}

func (e *Encoder) compress() Chunk {
	e.chunk.deflated = e.compressor.Append(e.chunk.deflated[:0], e.chunk.xml, e.fields)
	return e.chunk
}

func (e *Encoder) appendRow(xml []byte, row []Cell, number int) []byte {
	var digits snippet
	digits.size = len(strconv.AppendInt(digits.text[:0], int64(number), 10))

	xml = digits.appendTo(append(slices.Grow(xml, 2*snippetBytes), `<row r="`...))
	// The row's number counts as one more column.
	fields := e.fields
	fields = append(fields, guided.Field{Start: uint32(len(xml) - digits.size), End: uint32(len(xml)), Column: uint32(len(row))})
	xml = append(xml, `">`...)
	for i := range row {
		cell := &row[i]
		if cell.Kind == Empty {
			continue
		}
		xml = slices.Grow(xml, 3*snippetBytes)
		xml = e.heads[cell.Kind].appendTo(digits.appendTo(e.openings[i].appendTo(xml)))
		start := len(xml)
		if cell.Kind == Text || cell.Kind == Heading {
			if hasOuterSpace(cell.Value) {
				xml = append(xml[:len(xml)-len(">")], ` xml:space="preserve">`...)
			}
			xml = appendEscaped(xml, cell.Value)
		} else {
			xml = append(xml, cell.Value...)
		}
		fields = append(fields, guided.Field{Start: uint32(start), End: uint32(len(xml)), Column: uint32(i)})
		xml = e.tails[cell.Kind].appendTo(slices.Grow(xml, snippetBytes))
	}
	e.fields = fields
	return append(xml, `</row>`...)
}

// columnLetters names column i, counted from 0.
func columnLetters(i int) string {
	letter := string(rune('A' + i%26))
	if i < 26 {
		return letter
	}
	return columnLetters(i/26-1) + letter
}

// snippet is a short text in an array, which is copied without a call or a branch on its size.
type snippet struct {
	text [snippetBytes]byte
	size int
}

const snippetBytes = 32

func newSnippet(text string) (s snippet) {
	s.size = copy(s.text[:], text)
	return s
}

// appendTo needs room for the whole array. The compiler moves up to 16 bytes inline.
func (s *snippet) appendTo(dst []byte) []byte {
	n := len(dst)
	to := (*[snippetBytes]byte)(dst[n : n+snippetBytes])
	*(*[16]byte)(to[:]) = [16]byte(s.text[:])
	*(*[16]byte)(to[16:]) = [16]byte(s.text[16:])
	return dst[:n+s.size]
}
