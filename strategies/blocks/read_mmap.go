// read=mmap: workers parse the page cache where it lies. Nothing is copied,
// but page tables must be built and torn down, and a cold file arrives by faults.

package blocks

import (
	"context"
	"fmt"

	"github.com/edsrzf/mmap-go"
)

type mappedChunker struct {
	offsetChunker
	mapping mmap.MMap
}

func readMapped(in *Input, chunkSize int) (chunker, error) {
	mapping, err := mmap.MapRegion(in.file, int(in.size), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: mapping the file: %w (try --strategy read=pread)", in.Name, err)
	}
	return &mappedChunker{offsetChunker{in: in, extents: extents{in.offset, in.size, int64(chunkSize)}}, mapping}, nil
}

func (m *mappedChunker) next(context.Context) (func() (chunk, error), error) {
	offset, size := m.extents.take()
	if size == 0 {
		return nil, nil
	}
	start, end := int(offset), int(offset)+size
	return func() (chunk, error) {
		if end+Padding > len(m.mapping) {
			return m.read(offset, size) // its padding would lie outside the mapping
		}
		release := func() { dropBehind(m.mapping, start, end, int(m.extents.size)) }
		return chunk{buf: m.mapping[:end], start: start, inPlace: true, release: release}, nil
	}, nil
}

func (m *mappedChunker) close() error { return m.mapping.Unmap() }
