package merge

import (
	"bytes"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// shuffleWindow is how much text is taken at a time, so that its offsets stay in cache.
	shuffleWindow = 32 << 10
	// shortField is the length up to which a field is moved in one step, with whatever follows it.
	shortField = 16
)

// A shuffle is a shortcut for the files that follow a rewritten one and have its
// header, if their fields need only be moved. Opening a table costs more than that.
// It gives up at anything unusual, so that the rewriter alone judges rows.
type shuffle struct {
	*form
	// from is as in a [rewriter], for rows of so many fields.
	from    []int
	fields  int
	pattern vector.Pattern
}

// shuffle returns nil if the table's fields cannot stay as they are written.
func (r *rewriter) shuffle() *shuffle {
	t := r.table
	if t.Fields < 2 || t.Delimiter != r.delimiter || t.quoted() != r.quoted || t.LineEnd == "\r" || r.unnamed != nil || r.utf16 != nil {
		return nil
	}
	return &shuffle{r.form, r.from, t.Fields, vector.NewPattern(slices.Repeat([]bool{true}, t.Fields))}
}

// appendShuffled appends the rows of a file that begins with head, if the shortcut
// applies and they leave text within [maxBatchText]. Trouble with the file is left to the long way.
func (m *merger) appendShuffled(text []byte, in *input, head []byte) (_ []byte, ok bool) {
	other := m.otherForm.Load()
	if other == nil || other.shuffle == nil {
		return text, false
	}
	if _, same := m.bodyStart(head); same {
		return text, false
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	if !w.load(in, head, maxBatchText-len(text)) {
		return text, false
	}
	body, ok := bytes.CutPrefix(bytes.TrimPrefix(w.text, []byte(byteOrderMark)), []byte(other.line))
	if !ok || len(body) == 0 {
		return text, ok
	}
	if body[len(body)-1] != '\n' {
		body = append(body, '\n')
	}
	longer, ok := other.shuffle.appendBody(text, body, w)
	if !ok {
		return text, false
	}
	m.rewritten.Add(1)
	return longer, true
}

func (s *shuffle) appendBody(text, body []byte, w *workspace) (_ []byte, ok bool) {
	kernels := vector.Best()
	for len(body) > 0 {
		masks := kernels.Classify(body[:min(len(body), shuffleWindow)], s.delimiter, w.masks[:]).Masks
		w.bounds = append(slices.Grow(w.bounds[:0], 1+s.pattern.Room(len(masks))), 0)
		rows := kernels.Pick(body, masks, s.pattern, w.bounds[1:]) / s.fields
		bounds := w.bounds[:1+rows*s.fields]
		length := int(bounds[len(bounds)-1])
		most := length + rows*(max(s.width-s.fields, 0)+len("\r\n"))
		if rows == 0 || len(text)+most > maxBatchText {
			return nil, false
		}
		text = slices.Grow(text, most+s.width+shortField)
		text = text[:len(text)+s.moveRows(text[len(text):cap(text)], body, bounds)]
		body = body[length:]
	}
	return text, true
}

// moveRows returns how much it wrote. Bounds holds the start of every field, and the end of the last row.
func (s *shuffle) moveRows(to, body []byte, bounds []uint32) (at int) {
	delimiter, fields := s.delimiter, s.fields
	for ; len(bounds) > fields; bounds = bounds[fields:] {
		next := bounds[fields]
		if body[next-2] == '\r' {
			bounds[fields]--
		}
		for _, from := range s.from {
			if from != absent {
				start := int(bounds[from])
				length := int(bounds[from+1]) - 1 - start
				if length <= shortField {
					*(*[shortField]byte)(to[at:]) = [shortField]byte(body[start : start+shortField])
				} else {
					copy(to[at:], body[start:start+length])
				}
				at += length
			}
			to[at] = delimiter
			at++
		}
		to[at-1] = s.lineEnd[0]
		if len(s.lineEnd) > 1 {
			to[at] = s.lineEnd[1]
			at++
		}
		bounds[fields] = next
	}
	return at
}
