package blocks

import (
	"bytes"
	"cmp"
	"slices"
)

// MaxRecord is the size of the longest record, in bytes.
const MaxRecord = 16 << 20

// A Framer is given bytes that start at the start of a record, with [Padding]
// behind them. It returns the length of the whole records among them, which is
// zero or ends in a line feed, and the number of line feeds in that length.
type Framer func(data []byte) (length, lines int)

// Lines frames an input in which every line is a record.
func Lines(data []byte) (length, lines int) {
	return bytes.LastIndexByte(data, '\n') + 1, bytes.Count(data, []byte{'\n'})
}

// A guess is the framing of a chunk from its first line feed on. Start is zero if it has none.
type guess struct{ start, length, lines int }

// A joiner turns chunks, taken in order, into blocks. It carries the unfinished record of each over to the next.
type joiner struct {
	input   string
	frame   Framer
	limit   int
	shorten func(unfinished []byte) []byte
	advance func(state any, data []byte) any

	carry []byte
	// line and offset are where carry starts, and end is the offset after the latest chunk.
	line, offset, end int64
	state             any
	// shortened says that carry is no longer the input's own bytes.
	shortened bool
	// retryAt is the size at which a record that would not end is framed again. Doing so for every chunk would be quadratic.
	retryAt int
}

func newJoiner(in *Input, plan Plan, frame Framer) joiner {
	return joiner{
		input: in.Name, frame: frame, limit: cmp.Or(plan.MaxRecord, MaxRecord), shorten: plan.Shorten, advance: plan.Advance,
		line: in.line, offset: in.offset, end: in.offset,
	}
}

// join fills in the block that ends in c, and carries the rest over.
// If it fails, the block still holds the records before the one at fault.
func (j *joiner) join(b *Block, c Chunk, g guess) error {
	j.end += int64(len(c.Bytes()))
	if g.start == 0 && j.shorten != nil {
		j.carry, j.shortened = j.shorten(c.appendTo(j.carry)), true
		return j.checkLength(len(j.carry))
	}
	if size := len(j.carry) + len(c.Bytes()); size <= j.limit && (g.start == 0 || size < j.retryAt) {
		j.carry = c.appendTo(j.carry)
		return nil
	}
	seam := len(j.carry) + g.start
	data, tookCarry := c.joined(j.carry, j.shortened)
	length, lines := j.checkGuess(data, seam, g)
	j.emit(b, data, length, lines)
	if err := j.checkLength(len(data) - length); err != nil && j.shorten == nil {
		return err
	}
	j.carryOver(data, length, tookCarry)
	return nil
}

// checkGuess frames data up to seam, where the guess starts. If no record ends there, it frames all of data anew.
func (j *joiner) checkGuess(data []byte, seam int, g guess) (length, lines int) {
	if length, lines = j.records(data[:seam], j.frame); length == seam {
		return seam + g.length, lines + g.lines
	}
	return j.records(data, j.frame)
}

// emit makes a block of the first length bytes of data.
func (j *joiner) emit(b *Block, data []byte, length, lines int) {
	if length == 0 {
		return
	}
	b.Data, b.Line, b.Lines, b.Offset, b.State = data[:length], j.line, int64(lines), j.offset, j.state
	j.line, j.offset, j.shortened = j.line+b.Lines, j.end-int64(len(data)-length), false
	if j.advance != nil {
		j.state = j.advance(j.state, b.Data)
	}
}

// carryOver keeps what follows the block. With tookCarry, data lies in the old carry's array, which the block still needs.
func (j *joiner) carryOver(data []byte, length int, tookCarry bool) {
	if j.retryAt = 0; length == 0 {
		j.retryAt = 2 * len(data)
	}
	switch {
	case !tookCarry:
		j.carry = append(j.carry[:0], data[length:]...)
	case length == 0:
		j.carry = data
	default:
		j.carry = bytes.Clone(data[length:])
	}
}

// last fills in the block that the end of the input completes, and reports whether a record is left unfinished.
func (j *joiner) last(b *Block) (unfinished bool) {
	data := j.carry
	if len(data) == 0 {
		return false
	}
	if data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	data = slices.Grow(data, Padding)
	length, lines := j.frame(data)
	j.emit(b, data, length, lines)
	return length < len(data)
}

// records frames data up to the first record that is past the limit, so that
// the block size has no say in what is refused.
func (j *joiner) records(data []byte, frame Framer) (length, lines int) {
	if j.shorten != nil {
		return frame(data)
	}
	for {
		end := min(length+j.limit+1, len(data))
		more, moreLines := frame(data[length:end])
		if length, lines = length+more, lines+moreLines; more == 0 || end == len(data) {
			return length, lines
		}
	}
}

func (j *joiner) checkLength(recordSoFar int) error {
	if recordSoFar > j.limit {
		return &LineError{Input: j.input, Line: j.line, Err: TooLong(j.limit)}
	}
	return nil
}
