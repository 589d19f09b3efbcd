// read=mmap: workers parse the page cache where it lies. Nothing is copied,
// but page tables must be built and torn down, and a cold file arrives by faults.

package blocks

import (
	"context"

	"github.com/edsrzf/mmap-go"

	"github.com/bulkbench/bulkbench/strategies/option"
)

type mappedChunker struct {
	offsetChunker
	mapping mmap.MMap
}

func readMapped(in *Input, chunkSize int) (Chunker, error) {
	offsets := newOffsetChunker(in, chunkSize)
	if extents := offsets.extents; extents.end-extents.offset <= extents.size {
		return &offsets, nil // The last chunk is always copied, so a file of one needs no mapping.
	}
	mapping, err := mmap.MapRegion(in.regular, int(offsets.extents.end), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, option.Errorf("%s: mapping the file: %w; set %v", in.Name, err, option.Name("Strategy").To("read=pread"))
	}
	return &mappedChunker{offsets, mapping}, nil
}

func (m *mappedChunker) Next(context.Context) (func() (Chunk, error), error) {
	offset, size := m.extents.take()
	if size == 0 {
		return nil, nil
	}
	start, end := int(offset), int(offset)+size
	return func() (Chunk, error) {
		if end+Padding > len(m.mapping) {
			return m.read(offset, size) // Its padding would lie outside the mapping.
		}
		release := func() { dropBehind(m.mapping, start, end, int(m.extents.size)) }
		return Chunk{Buf: m.mapping[:end], Start: start, InPlace: true, Release: release}, nil
	}, nil
}

func (m *mappedChunker) Close() error { return m.mapping.Unmap() }
