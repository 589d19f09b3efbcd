package records

import (
	"bytes"
	"math/bits"
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// window is how much text a kernel takes at a time, so that its output stays in cache.
	window = 32 << 10
	// carefulStretch is how far the careful parser goes on after something
	// unusual, so that a file full of it does not restart a kernel for every row.
	carefulStretch = 2 << 10
)

var windowMasks = sync.Pool{New: func() any { return new([window / vector.Width]vector.Masks) }}

// Framer finds the ends of records, for every parser.
func (s Syntax) Framer() blocks.Framer {
	plain := plainFramer(s.Delimiter)
	switch {
	case s.Plain():
		return plain
	case s.NoQuotes && !s.Escape:
		return blocks.Lines
	}
	return func(data []byte) (length, lines int) {
		if !s.departsIn(data) {
			return plain(data)
		}
		var c cut
		for c.careful(data, s, 0); c.length > 0; c.careful(data[length:], s, 0) {
			length += c.length
		}
		return length, countLines(data[:length])
	}
}

func plainFramer(delimiter byte) blocks.Framer {
	kernels := vector.Best()
	return func(data []byte) (length, lines int) {
		lineFeeds, quotes := kernels.Survey(data)
		if !quotes {
			return bytes.LastIndexByte(data, '\n') + 1, lineFeeds
		}
		masks := windowMasks.Get().(*[window / vector.Width]vector.Masks)
		defer windowMasks.Put(masks)
		var c cut
		for length < len(data) {
			text := data[length:min(length+window, len(data))]
			found := kernels.Classify(text, delimiter, masks[:])
			whole := lastLineEnd(found.Masks)
			if length += whole; whole > 0 && found.Regular == len(text) {
				continue
			}
			for stop := length + carefulStretch; length < stop; length += c.length {
				if c.careful(data[length:], Syntax{Delimiter: delimiter}, 0); c.length == 0 {
					return length, lineFeeds - countLines(data[length:])
				}
			}
		}
		return length, lineFeeds
	}
}

// lastLineEnd returns the offset that follows the last line end, or zero.
func lastLineEnd(masks []vector.Masks) int {
	for i, m := range slices.Backward(masks) {
		if m.LineEnds != 0 {
			return i*vector.Width + bits.Len64(m.LineEnds)
		}
	}
	return 0
}
