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

	// The chunk being planned starts at offset. It has its text already, and gaps for spans.
	offset int64
	chunk  []byte
	gaps   []gap

	// These count the inputs whose batches are back, for a guess at the output's size.
	filesSeen int
	bytesSeen int64
}

type gap struct {
	into []byte
	from span
}

// inChunks runs a planner beside the workers that do its jobs.
func (m *merger) inChunks(ctx context.Context, workers int, s sink) error {
	workers = min(workers, maxWriters)
	buffer, err := m.buffers.get()
	if err != nil {
		return err
	}
	planning, stop := context.WithCancel(ctx)
	defer stop()
	p := &planner{m: m, ctx: planning, jobs: make(chan blocks.Job), sink: s, chunk: buffer[:0]}
	planned := make(chan error, 1)
	go func() {
		defer close(p.jobs)
		planned <- p.plan(2 * workers)
	}()
	err = m.fanOut.Run(ctx, workers, func() (blocks.Job, error) { return <-p.jobs, nil })
	stop()
	if planErr := <-planned; err == nil {
		err = planErr
	}
	defer m.buffers.put(p.chunk)
	if err != nil {
		return err
	}
	if err := fillGaps(p.gaps); err != nil {
		return err
	}
	err = s.finish(p.chunk, p.offset)
	m.out.size = p.offset + int64(len(p.chunk))
	return err
}

func (p *planner) plan(lookahead int) error {
	if _, err := p.Write(p.m.form.opening); err != nil {
		return err
	}
	var ahead []*batch
	for next, total := 0, p.m.inputs.len(); next < total || len(ahead) > 0; ahead = ahead[1:] {
		for next < total && len(ahead) < lookahead {
			b := newBatch(next, min(next+p.batchFiles(), total))
			if err := p.submit(func(int) error { b.inspect(p.ctx, p.m); return nil }); err != nil {
				return err
			}
			next, ahead = b.end, append(ahead, b)
		}
		if err := p.addBatch(ahead[0]); err != nil {
			return err
		}
	}
	return nil
}

// batchFiles is how many files are likely to fill a chunk.
func (p *planner) batchFiles() int {
	return int(min(max(chunkSize*int64(p.filesSeen)/(p.bytesSeen+1), 1), maxBatchFiles))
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
	defer batches.Put(b)
	p.filesSeen, p.bytesSeen = b.end, p.bytesSeen+b.bytes
	written := 0
	for _, later := range b.later {
		if _, err := p.Write(b.text[written:later.at]); err != nil {
			return err
		}
		written = later.at
		var err error
		if later.rewrite {
			err = p.m.rewritePath(p.ctx, later.path, p)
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
func (p *planner) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		rest = rest[copy(p.extend(int64(len(rest))), rest):]
		if err := p.sendIfFull(); err != nil {
			return len(text) - len(rest), err
		}
	}
	return len(text), nil
}

func (p *planner) addSpan(s span) error {
	for s.len() > 0 {
		into := p.extend(s.len())
		p.gaps = append(p.gaps, gap{into, s})
		s.start += int64(len(into))
		if err := p.sendIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// extend returns the next size bytes of the chunk, or as many as it has room for.
func (p *planner) extend(size int64) []byte {
	start := len(p.chunk)
	p.chunk = p.chunk[:min(int64(start)+size, chunkSize)]
	return p.chunk[start:]
}

func (p *planner) sendIfFull() error {
	if len(p.chunk) < chunkSize {
		return nil
	}
	expected := p.bytesSeen / int64(max(p.filesSeen, 1)) * int64(p.m.inputs.len())
	chunk, gaps, write := p.chunk, p.gaps, p.sink.prepare(p.offset, max(expected, p.offset+p.offset/32))
	buffer, err := p.m.buffers.get()
	if err != nil {
		return err
	}
	p.offset, p.chunk, p.gaps = p.offset+chunkSize, buffer[:0], nil
	err = p.submit(func(int) error {
		defer p.m.buffers.put(chunk)
		return write(chunk, fillGaps(gaps))
	})
	if err != nil {
		p.m.buffers.put(chunk)
	}
	return err
}

func fillGaps(gaps []gap) error {
	for _, g := range gaps {
		if err := g.from.readInto(g.into); err != nil {
			return err
		}
	}
	return nil
}
