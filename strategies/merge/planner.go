package merge

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A planner lays the inputs end to end and cuts them into chunks. It gives the
// workers two kinds of job: to inspect a batch of files some way ahead, and to fill and write a chunk.
type planner struct {
	m    *merger
	ctx  context.Context
	jobs chan blocks.Job
	sink sink
	// chunk is the one being planned.
	chunk *chunk

	// These count the inputs whose batches are back, for a guess at the output's size.
	filesSeen int
	bytesSeen int64
}

// inChunks runs a planner beside the workers that do its jobs.
func (m *merger) inChunks(ctx context.Context, workers int, s sink) error {
	workers = min(workers, maxWriters)
	planning, stop := context.WithCancel(ctx)
	defer stop()
	p := &planner{m: m, ctx: planning, jobs: make(chan blocks.Job), sink: s, chunk: new(chunk)}
	planned := make(chan error, 1)
	go func() {
		defer close(p.jobs)
		planned <- p.plan(workers + 2)
	}()
	err := m.fanOut.Run(ctx, workers, func() (blocks.Job, error) { return <-p.jobs, nil })
	stop()
	if planErr := <-planned; err == nil {
		err = planErr
	}
	defer p.chunk.release(&m.buffers)
	if err != nil {
		return err
	}
	rest, err := p.chunk.fill(m)
	if err == nil {
		err = s.finish(rest, p.chunk.offset)
	}
	m.out.size = p.chunk.offset + int64(len(rest))
	return err
}

func (p *planner) plan(lookahead int) error {
	if _, err := p.Write(p.m.form.opening); err != nil {
		return err
	}
	ring := make([]batch, lookahead)
	next, total := 0, p.m.inputs.len()
	for sent, added := 0, 0; next < total || added < sent; added++ {
		for ; next < total && sent < added+lookahead; sent++ {
			b := &ring[sent%lookahead]
			b.reset(next, min(next+p.batchFiles(), total))
			next = b.end
			if err := p.submit(func(int) error { b.inspect(p.ctx, p.m); return nil }); err != nil {
				return err
			}
		}
		if err := p.addBatch(&ring[added%lookahead]); err != nil {
			return err
		}
	}
	return nil
}

// batchFiles is how many files are likely to fill a batch.
func (p *planner) batchFiles() int {
	return int(min(max(batchBytes*int64(p.filesSeen)/(p.bytesSeen+1), 1), maxBatchFiles))
}

func (p *planner) submit(job blocks.Job) error {
	select {
	case p.jobs <- job:
		return nil
	case <-p.ctx.Done():
		return p.ctx.Err()
	}
}

// addBatch reports a batch's failure in its turn, so the error is that of the first bad file.
func (p *planner) addBatch(b *batch) error {
	if err := <-b.done; err != nil {
		return err
	}
	p.filesSeen, p.bytesSeen = b.end, p.bytesSeen+b.bytes
	written := 0
	for _, later := range b.later {
		if _, err := p.Write(b.text[written:later.at]); err != nil {
			return err
		}
		written = later.at
		var err error
		if later.rewrite {
			err = p.m.rewriteInput(p.ctx, later.index, p)
		} else {
			err = p.addSpan(later.span)
		}
		if err != nil {
			return err
		}
	}
	_, err := p.Write(b.text[written:])
	return err
}

// Write adds text to the output.
func (p *planner) Write(text []byte) (n int, err error) {
	rest := text
	for len(rest) > 0 && err == nil {
		if rest, err = p.chunk.addText(&p.m.buffers, rest); err == nil {
			err = p.sendIfFull()
		}
	}
	return len(text) - len(rest), err
}

func (p *planner) addSpan(s span) (err error) {
	for s.len() > 0 && err == nil {
		s = p.chunk.addSpan(s)
		err = p.sendIfFull()
	}
	return err
}

func (p *planner) sendIfFull() error {
	c := p.chunk
	if c.size < chunkSize {
		return nil
	}
	expected := p.bytesSeen / int64(max(p.filesSeen, 1)) * int64(p.m.inputs.len())
	write := p.sink.prepare(c.offset, max(expected, c.offset+c.offset/32))
	err := p.submit(func(int) error {
		defer c.release(&p.m.buffers)
		return write(c.fill(p.m))
	})
	if err == nil {
		p.chunk = &chunk{offset: c.offset + chunkSize}
	}
	return err
}
