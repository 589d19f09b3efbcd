package merge

import (
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

const (
	// bufferSize is the unit in which inputs are read and an output is written.
	bufferSize = 512 << 10
	hugePage   = 2 << 20
)

// A bufferPool lends aligned memory. On a huge page, a buffer reaches the disk as one segment instead of hundreds.
type bufferPool struct {
	mu    sync.Mutex
	free  [][]byte
	slabs []slab.Slab
}

func (p *bufferPool) get() ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		memory, err := slab.New(hugePage)
		if err != nil {
			return nil, err
		}
		p.slabs = append(p.slabs, memory)
		p.free = slices.AppendSeq(p.free, slices.Chunk([]byte(memory), bufferSize))
	}
	buffer := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return buffer, nil
}

func (p *bufferPool) put(buffer []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, buffer)
}

// close ends the life of every buffer, returned or not.
func (p *bufferPool) close() {
	for _, memory := range p.slabs {
		memory.Free()
	}
}
