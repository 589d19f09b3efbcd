package blocks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
)

// A Block is a run of whole records. It is only valid during the call that receives it.
type Block struct {
	// Data ends in a line feed, has [Padding] behind it, and must not be written to.
	Data []byte
	// Line is the number of Data's first line in the input, and Lines how many it has.
	Line, Lines int64
	// Offset is where Data starts in the input's text, which for a plain file is its offset in the file.
	Offset int64
	// Index grows with the position in the input, not always by one.
	Index int64
	// State is what [Plan.Advance] made of the blocks before.
	State any

	scan *scan
	turn ordered.Turn
}

// InOrder calls do when every earlier block has finished or has been through
// InOrder. Such calls never overlap. A block may make one.
func (b *Block) InOrder(do func() error) error {
	if err := b.scan.awaitEarlierFiles(); err != nil {
		return err
	}
	return b.turn.Do(b.scan.ctx, do)
}

// Later is [Block.InOrder] for a worker that should not wait for a slower one: do may be
// left for the block before to call. So it must not use the block, or what the worker reuses.
func (b *Block) Later(do func()) error {
	if err := b.scan.awaitEarlierFiles(); err != nil {
		return err
	}
	return b.turn.Later(b.scan.ctx, do)
}

// LaterInFile is [Block.Later] within the block's file alone, so files that are read side by side
// need not wait for each other. It tells do whether all earlier files are done.
func (b *Block) LaterInFile(do func(earlierDone bool)) error {
	lane := b.scan.plan.lane
	return b.turn.Later(b.scan.ctx, func() { do(lane == nil || lane.turn.Ready()) })
}

// Scan hands the rest of the input to do, block by block, on the workers of
// plan. Of several failures it returns the one that comes first in the input.
func (in *Input) Scan(ctx context.Context, plan Plan, frame Framer, do func(worker int, b *Block) error) error {
	if err := cmp.Or(plan.Validate(), in.enterRange()); err != nil {
		return err
	}
	plan = plan.WithDefaults()
	chunks, err := in.chunker(plan)
	if err != nil {
		return err
	}
	s := &scan{ctx: ctx, in: in, plan: plan, do: do, joiner: newJoiner(in, plan, frame)}
	err = plan.FanOut.Run(ctx, plan.Workers, func() (Job, error) { return s.nextJob(chunks) })
	if err == nil {
		err = s.finish()
	}
	if in.endLine != nil {
		*in.endLine = s.joiner.line
	}
	sizeErr := in.checkSize()
	if errors.Is(sizeErr, ErrShrank) { // That explains any other failure.
		err = sizeErr
	}
	closeErr := chunks.Close()
	return cmp.Or(in.blameDamage(ctx, err), sizeErr, closeErr)
}

// chunker reads as the plan says, if the input allows that.
func (in *Input) chunker(plan Plan) (Chunker, error) {
	switch in.direct = plan.direct; {
	case in.file == nil && (plan.Workers > 1 || plan.lane != nil && plan.lane.shared):
		return &aheadChunker{Chunker: newStreamChunker(in, plan.BlockSize)}, nil
	case in.file == nil || in.offset == in.end:
		return readStream(in, plan.BlockSize)
	case in.regular == nil: // An object is not in a file.
		return readAtOffsets(in, plan.BlockSize)
	case plan.Read == nil:
		return plan.readAuto(in, plan.BlockSize)
	}
	return plan.Read(in, plan.BlockSize)
}

type scan struct {
	ctx  context.Context
	in   *Input
	plan Plan
	do   func(worker int, b *Block) error

	// joiner belongs to the chunk whose turn it is at joining.
	joiner           joiner
	joining, results ordered.Sequence
	blocks           int64
}

func (s *scan) newBlock() *Block {
	s.blocks++
	return &Block{Index: s.blocks - 1, scan: s, turn: s.results.Next()}
}

func (s *scan) nextJob(chunks Chunker) (Job, error) {
	if s.plan.lane != nil && s.plan.lane.earlierFailed() {
		return nil, ordered.ErrEarlierFailed
	}
	load, err := chunks.Next(s.ctx)
	if load == nil {
		return nil, err
	}
	block, joining := s.newBlock(), s.joining.Next()
	return func(worker int) (err error) {
		defer func() {
			if err == nil {
				block.turn.Done()
				return
			}
			joining.Fail()
			block.turn.Fail()
		}()
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer s.recoverFault(&err)
		return s.process(s.plan.FirstWorker()+worker, block, joining, load)
	}, nil
}

// recoverFault turns a fault in a mapped file into an error.
func (s *scan) recoverFault(err *error) {
	r := recover()
	if r == nil {
		return
	}
	// Not every system gives the address of a fault.
	if _, fault := r.(interface{ Addr() uintptr }); !fault && s.in.checkSize() == nil {
		panic(r)
	}
	*err = fmt.Errorf("%s: %w", s.in.Name, ErrMappedRead)
}

// process frames one chunk and hands it on.
//
// Where a chunk's records begin depends on all that came before: a line feed
// may lie inside quotes. So the worker guesses that the first line feed ends a
// record and frames the rest from there, in parallel with the others. Only the
// check of that guess waits for the previous chunk.
func (s *scan) process(worker int, block *Block, joining ordered.Turn, load func() (Chunk, error)) error {
	c, err := load()
	if err != nil {
		return s.in.readError(err)
	}
	defer c.Release()
	s.in.progress.add(len(c.Bytes()))
	frame := s.joiner.frame
	if s.plan.Guess != nil {
		frame = func(data []byte) (length, lines int) { return s.plan.Guess(worker, data) }
	}
	g := guess{start: bytes.IndexByte(c.Bytes(), '\n') + 1}
	if g.start > 0 {
		g.length, g.lines = s.joiner.records(c.Bytes()[g.start:], frame)
	}
	err = joining.Do(s.ctx, func() error { return s.joiner.join(block, c, g) })
	if len(block.Data) == 0 {
		return err
	}
	return cmp.Or(s.do(worker, block), err)
}

// finish hands on what is still carried, whose last record may have no line end.
func (s *scan) finish() error {
	block := s.newBlock()
	unfinished := s.joiner.last(block)
	if len(block.Data) > 0 {
		if err := s.do(s.plan.FirstWorker(), block); err != nil {
			return err
		}
	}
	if !unfinished {
		return nil
	}
	cause := ErrOpenQuote
	if s.in.afterRange > 0 {
		cause = ErrRangeInQuotes
	}
	return &LineError{Input: s.in.Name, Line: s.joiner.line, Err: cause}
}

func (s *scan) awaitEarlierFiles() error {
	if s.plan.lane == nil {
		return nil
	}
	return s.plan.lane.turn.Wait(s.ctx)
}
