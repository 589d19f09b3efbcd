package blocks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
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

// A Block is a run of whole records. It is only valid during the call that receives it.
type Block struct {
	// Data ends in a line feed, has [Padding] behind it, and must not be written to.
	Data []byte
	// Line is the number of Data's first line in the input, and Lines how many it has.
	Line, Lines int64
	// Index grows with the position in the input, not always by one.
	Index int64

	order *turnstile
}

// InOrder calls do when every earlier block has finished or has been through
// InOrder. Such calls never overlap. A block may make one.
func (b *Block) InOrder(do func() error) error { return b.order.pass(b.Index, do) }

// Later is [Block.InOrder] for a worker that should not wait for a slower one: do may be
// left for the block before to call. So it must not use the block, or what the worker reuses.
func (b *Block) Later(do func()) error { return b.order.later(b.Index, do) }

// Scan hands the rest of the input to do, block by block, on the workers of
// plan. Of several failures it returns the one that comes first in the input.
func (in *Input) Scan(ctx context.Context, plan Plan, frame Framer, do func(worker int, b *Block) error) error {
	read := plan.Read
	if in.file == nil {
		read = readStream
	}
	chunks, err := read(in, plan.BlockSize)
	if err != nil {
		return err
	}
	s := scan{in: in, plan: plan, limit: cmp.Or(plan.MaxRecord, MaxRecord), frame: frame, do: do, line: in.line, framing: newTurnstile(), order: newTurnstile()}
	var count int64
	err = plan.FanOut.Run(ctx, plan.Workers, func() (Job, error) {
		load, err := chunks.next(ctx)
		if load == nil {
			return nil, err
		}
		index := count
		count++
		return func(worker int) error { return s.process(worker, index, load) }, nil
	})
	if err == nil {
		err = s.finish(count)
	}
	// A file that shrank explains any other failure, so that check comes first.
	return cmp.Or(in.checkSize(), err, chunks.close())
}

type scan struct {
	in             *Input
	plan           Plan
	limit          int
	frame          Framer
	do             func(worker int, b *Block) error
	framing, order *turnstile

	// These belong to the chunk whose turn it is at framing.
	carry     []byte // what the chunks so far have not handed on, from the start of a record
	line      int64  // the line on which that record starts
	shortened bool   // carry is no longer the input's own bytes
	// retryAt is the size at which a record that would not end is framed again. Doing so for every chunk would be quadratic.
	retryAt int
}

// process frames one chunk and hands it on.
//
// Where a chunk's records begin depends on all that came before: a line feed
// may lie inside quotes. So the worker guesses that the first line feed ends a
// record and frames the rest from there, in parallel with the others. Only the
// check of that guess waits for the previous chunk.
func (s *scan) process(worker int, index int64, load func() (chunk, error)) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			// Not every system gives the address of a fault.
			if _, fault := r.(interface{ Addr() uintptr }); !fault && s.in.checkSize() == nil {
				panic(r)
			}
			err = fmt.Errorf("%s: the file could not be read where it is mapped: the disk failed, or the file shrank", s.in.Name)
		}
		s.framing.leave(index, departure{})
		s.order.leave(index, departure{succeeded: err == nil})
	}()

	c, err := load()
	if err != nil {
		return err
	}
	defer c.release()
	frame := s.frame
	if s.plan.Guess != nil {
		frame = func(data []byte) (length, lines int) { return s.plan.Guess(worker, data) }
	}
	g := guess{start: bytes.IndexByte(c.buf[c.start:], '\n') + 1}
	if g.start > 0 {
		g.length, g.lines = s.records(c.buf[c.start+g.start:], frame)
	}
	block := Block{Index: index, order: s.order}
	err = s.framing.pass(index, func() error { return s.confirm(&block, c, g) })
	if len(block.Data) == 0 {
		return err
	}
	return cmp.Or(s.do(worker, &block), err)
}

// A guess is the framing of a chunk from its first line feed on.
type guess struct{ start, length, lines int }

// confirm fills in the block that ends in c, and carries the rest over.
// If it fails, the block still holds the records before the one at fault.
func (s *scan) confirm(b *Block, c chunk, g guess) error {
	if g.start == 0 && s.plan.Shorten != nil {
		s.carry, s.shortened = s.plan.Shorten(c.appendTo(s.carry)), true
		return s.checkLength(len(s.carry))
	}
	if size := len(s.carry) + len(c.buf) - c.start; size <= s.limit && (g.start == 0 || size < s.retryAt) {
		s.carry = c.appendTo(s.carry)
		return nil
	}
	seam := len(s.carry) + g.start
	data, tookCarry := c.joined(s.carry, s.shortened)
	length, lines := s.records(data[:seam], s.frame)
	if length == seam {
		length, lines = seam+g.length, lines+g.lines
	} else {
		length, lines = s.records(data, s.frame)
	}
	b.Data, b.Line, b.Lines = data[:length], s.line, int64(lines)
	s.line, s.shortened, s.retryAt = s.line+b.Lines, s.shortened && length == 0, 0
	if err := s.checkLength(len(data) - length); err != nil && s.plan.Shorten == nil {
		return err
	}
	if length == 0 {
		s.retryAt = 2 * len(data)
	}
	switch {
	case !tookCarry:
		s.carry = append(s.carry[:0], data[length:]...)
	case length == 0:
		s.carry = data
	default:
		s.carry = bytes.Clone(data[length:])
	}
	return nil
}

// records frames data up to the first record that is past the limit, so that
// the block size has no say in what is refused.
func (s *scan) records(data []byte, frame Framer) (length, lines int) {
	if s.plan.Shorten != nil {
		return frame(data)
	}
	for {
		end := min(length+s.limit+1, len(data))
		more, moreLines := frame(data[length:end])
		if length, lines = length+more, lines+moreLines; more == 0 || end == len(data) {
			return length, lines
		}
	}
}

func (s *scan) checkLength(recordSoFar int) error {
	if recordSoFar > s.limit {
		return &LineError{Input: s.in.Name, Line: s.line, Err: TooLong(s.limit)}
	}
	return nil
}

// finish hands on what is still carried, whose last record may have no line end.
func (s *scan) finish(index int64) error {
	data := s.carry
	if len(data) == 0 {
		return nil
	}
	if data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	data = slices.Grow(data, Padding)
	length, lines := s.frame(data)
	if length > 0 {
		if err := s.do(0, &Block{Data: data[:length], Line: s.line, Lines: int64(lines), Index: index, order: s.order}); err != nil {
			return err
		}
	}
	if length < len(data) {
		return &LineError{Input: s.in.Name, Line: s.line + int64(lines), Err: ErrOpenQuote}
	}
	return nil
}
