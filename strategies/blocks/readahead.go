package blocks

import "context"

// chunksAhead rides out the workers' uneven pace, and keeps the text within a core's share of the cache.
const chunksAhead = 3

// aheadChunker has one goroutine do nothing but read a stream, while the workers parse. Decompressing
// is the slower half of such a scan, and this keeps it from pausing or moving between cores.
type aheadChunker struct {
	Chunker
	claimed int
	ready   chan claimedChunk
	stop    context.CancelFunc
}

type claimedChunk struct {
	load func() (Chunk, error)
	err  error
}

func (a *aheadChunker) Next(ctx context.Context) (func() (Chunk, error), error) {
	// A text of one chunk is not worth a goroutine.
	if a.claimed++; a.claimed <= 2 {
		return a.Chunker.Next(ctx)
	}
	if a.ready == nil {
		a.ready = make(chan claimedChunk, chunksAhead-1)
		var ahead context.Context
		ahead, a.stop = context.WithCancel(ctx)
		go a.readAhead(ahead)
	}
	next, open := <-a.ready
	if !open {
		return nil, ctx.Err()
	}
	return next.load, next.err
}

func (a *aheadChunker) readAhead(ctx context.Context) {
	defer close(a.ready)
	for ctx.Err() == nil {
		load, err := a.Chunker.Next(ctx)
		if a.ready <- (claimedChunk{load, err}); load == nil {
			return
		}
	}
}

func (a *aheadChunker) Close() error {
	if a.stop != nil {
		a.stop()
		for range a.ready {
			continue // The input must not be closed under the goroutine.
		}
	}
	return a.Chunker.Close()
}
