package records

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// An ending is the last lines that a worker has seen. No block knows whether it is
// the last of a stream, so each is noted, and the latest is judged after the scan.
type ending struct {
	// last is the last line that is not blank, and full the last that is no footer line either.
	last, full notedLine
}

// A notedLine has a text only if it would be asked about.
type notedLine struct {
	number int64
	text   []byte
}

func (e *ending) add(other ending) {
	if other.last.number > e.last.number {
		e.last = other.last
	}
	if other.full.number > e.full.number {
		e.full = other.full
	}
}

func (w *worker) noteEnding(b *blocks.Block) {
	r := w.reader
	if r.Format.AnyWidth || r.log != nil || r.Fields < 2 {
		return
	}
	note := func(start, end int, inDoubt func(line []byte) bool) (noted notedLine) {
		if start == end {
			return noted
		}
		line := bytes.TrimRight(b.Data[start:end], "\r\n")
		// A line with an odd number of quotes, or below a backslash, may be the end of a longer row.
		continues := !r.NoQuotes && bytes.Count(line, []byte{'"'})%2 == 1 || r.Escape && bytes.HasSuffix(b.Data[:start], []byte("\\\n"))
		if noted.number = b.Line + b.Lines - int64(countLines(b.Data[start:])); !continues && inDoubt(line) {
			noted.text = bytes.Clone(line)
		}
		return noted
	}
	var e ending
	// Unless rows are ragged, a short one has failed the scan or been skipped by now.
	start, end := r.lastLine(b.Data)
	e.last = note(start, end, func(line []byte) bool { return r.Ragged && r.Format.SkipLast == nil && r.CheckLastRow(line) != nil })
	start, end = r.lastFullLine(b.Data[:end])
	e.full = note(start, end, func(line []byte) bool { return r.doubtsTotal(line, r.Format.SkipLast) })
	w.ending.add(e)
}

// checkEnding asks about a total or footer at the end of the file. The scan may have been of a range, with lines after it.
func (r *Reader) checkEnding(e ending) error {
	if e.full.text == nil && e.last.text == nil {
		return nil
	}
	following := r.in.AfterRange(headSize)
	_, fullFollows := r.lastFullLine(following)
	_, lineFollows := r.lastLine(following)
	at := func(line notedLine, err error) error {
		return &blocks.LineError{Input: r.Name(), Line: line.number, Err: err}
	}
	switch {
	case len(following) == headSize || fullFollows > 0:
	case e.full.text != nil && e.full.number == e.last.number && lineFollows == 0 && r.Format.SkipLast == nil:
		return at(e.full, askAboutTotal(e.full.text))
	case e.full.text != nil:
		return at(e.full, askAboutTotalAboveFooter(e.full.text))
	case lineFollows == 0:
		return at(e.last, r.CheckLastRow(e.last.text))
	}
	return nil
}
