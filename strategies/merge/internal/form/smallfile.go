// Parsing a header costs more than all the rows of a small file. So one that has the header of the last
// rewritten file, and whose fields need only be moved, is rewritten here in memory.
// This gives up at anything unusual, so that the rewriter alone judges rows.

package form

import (
	"bytes"
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

const (
	// smallFile bounds the text of a file that is rewritten in memory, before and after.
	smallFile = 1 << 20
	// shortField is the length up to which a field is moved in one step, with whatever follows it.
	shortField = 16
)

// remember notes the table's header, for the files that follow with the same.
func (r *rewriter) remember() {
	if known := r.known.Load(); r.table.Names != nil && r.opts.Format.Skip == 0 && (known == nil || known.headerLine != r.headerLine) {
		r.known.Store(r)
	}
}

// onlyMovesFields reports whether a row's bytes need nothing but a new order and line end.
func (r *rewriter) onlyMovesFields() bool {
	t := r.table
	return r.keepsFields && r.plainRows && t.evenRows() && t.Fields > 1 && t.LineEnd != "\r" && len(r.unnamed) == 0 && r.blank == "" && !r.opts.skipsLast()
}

// A workspace is memory for one small file after another.
type workspace struct {
	packed, text, rows []byte
	// picker is for the rewriter's table.
	rewriter *rewriter
	picker   *records.Picker
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// rewriteSmall returns the rows of the open file, unless it gives up.
func (r *Reader) rewriteSmall() (rows []byte, ok bool) {
	rw := r.form.known.Load()
	if rw == nil || r.file.Size > smallFile || !rw.onlyMovesFields() {
		return nil, false
	}
	if r.workspace == nil {
		r.workspace = workspaces.Get().(*workspace)
	}
	w := r.workspace
	text, err := w.load(&r.body, r.form.opts.Inflate)
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	if err != nil || !hasPrefix(text, rw.headerLine) || len(text) == len(rw.headerLine) {
		return nil, false
	}
	if text = text[len(rw.headerLine):]; text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	rows, last := w.rearrange(rw, text)
	if r.text = rw.table.headerKind; r.text.observe(text) >= 0 {
		if r.seen.other == nil { // The first such file may be named in an error, which needs the line.
			return nil, false
		}
		r.text.invalidLine = r.seen.other.line
	}
	if last == nil || rw.table.CheckTotal(text, rw.opts.Format.SkipLast) != nil {
		return nil, false
	}
	if rw.table.CheckQuotes(text) != nil || r.form.asksAboutFooter() && rw.table.CheckLastRow(last) != nil {
		return nil, false
	}
	rw.rewritten.Add(1)
	return rows, true
}

// load returns all the text of a file, with [Spare] capacity.
func (w *workspace) load(body *Body, inflater *blocks.Inflater) (text []byte, err error) {
	if text = body.head; !body.InBuffer() {
		w.packed = slices.Grow(w.packed[:0], int(body.End)+Spare)[:body.End]
		text, err = w.packed, body.File.Fill(w.packed, 0)
	}
	if err != nil || !blocks.IsPacked(text) {
		return text, err
	}
	w.text, err = blocks.Decompress(w.text[:0], text, smallFile, inflater)
	return w.text, err
}

// rearrange returns the rows of text in the output's form, and the last as it was. That is nil if a row is unusual or blank.
func (w *workspace) rearrange(r *rewriter, text []byte) (rows, last []byte) {
	fields := r.table.Fields
	if w.rewriter != r {
		w.rewriter, w.picker = r, records.NewPicker(r.Delimiter, fields, firstColumns(fields))
	}
	untouched := r.keepsRows && r.LineEnd == "\n" && bytes.IndexByte(text, '\r') < 0
	w.rows = w.rows[:0]
	for rest := text; len(rest) > 0; {
		count, length := w.picker.Pick(rest)
		most := length + count*(max(len(r.from)-fields, 0)+len("\r\n"))
		if count == 0 || len(w.rows)+most > smallFile {
			return nil, nil
		}
		if !untouched {
			w.rows = slices.Grow(w.rows, most+len(r.from)+shortField)
			w.rows = w.rows[:len(w.rows)+r.moveRows(w.rows[len(w.rows):cap(w.rows)], rest, w.picker.Bounds)]
		}
		last, rest = rest[w.picker.Bounds[(count-1)*fields]:length], rest[length:]
	}
	switch {
	case len(r.trimBlank(last)) == 0:
		return nil, nil
	case untouched:
		return text, last
	}
	return w.rows, last
}

// moveRows returns how much it wrote. Bounds holds the start of every field, and the end of the last row.
func (r *rewriter) moveRows(to, text []byte, bounds []uint32) (at int) {
	delimiter, fields, lineEnd := r.Delimiter, r.table.Fields, r.LineEnd
	for ; len(bounds) > fields; bounds = bounds[fields:] {
		next := bounds[fields]
		if text[next-2] == '\r' {
			bounds[fields]--
		}
		for _, from := range r.from {
			if from != records.Absent {
				start := int(bounds[from])
				length := int(bounds[from+1]) - 1 - start
				if length <= shortField {
					*(*[shortField]byte)(to[at:]) = [shortField]byte(text[start : start+shortField])
				} else {
					copy(to[at:], text[start:start+length])
				}
				at += length
			}
			to[at] = delimiter
			at++
		}
		to[at-1] = lineEnd[0]
		if len(lineEnd) > 1 {
			to[at] = lineEnd[1]
			at++
		}
		bounds[fields] = next
	}
	return at
}
