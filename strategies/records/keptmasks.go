package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// maxKeptText bounds the text whose masks are kept. They take a quarter of its size.
const maxKeptText = 4 << 20

// keptMasks holds the masks that framing made of a chunk, so that parsing need not make them again.
type keptMasks struct {
	text   []byte // whole records, none of them unusual, if the guess at their start was right
	masks  []vector.Masks
	traits vector.Traits
}

// frame frames data as far as masks can, and leaves what follows anything unusual to rest.
func (k *keptMasks) frame(data []byte, kernels *vector.Kernels, delimiter byte, rest blocks.Framer) (length, lines int) {
	found := kernels.Classify(data, delimiter, slices.Grow(k.masks[:0], len(data)/vector.Width+1))
	k.text, k.masks, k.traits, lines = data[:lastLineEnd(found.Masks)], found.Masks, found.Traits, found.LineEnds
	if k.traits&vector.QuotedLineFeeds != 0 {
		lines = countLines(k.text)
	}
	if found.Regular < len(data) {
		more, moreLines := rest(data[len(k.text):])
		return len(k.text) + more, lines + moreLines
	}
	return len(k.text), lines
}

// offset returns where in the kept text a slice of the same array starts. That is negative if it starts before.
func (k *keptMasks) offset(rest []byte) (offset int, sameArray bool) {
	end := func(s []byte) *byte { return &s[:cap(s)][cap(s)-1] }
	return cap(k.text) - cap(rest), len(k.text) > 0 && end(k.text) == end(rest)
}

// startsRecord reports whether the masks have a record start at an offset. Where one really
// does start there, they are right from then on, whether or not the guess was.
func (k *keptMasks) startsRecord(offset int) bool {
	if offset <= 0 || offset >= len(k.text) {
		return offset == 0
	}
	return k.masks[(offset-1)/vector.Width].LineEnds>>((offset-1)%vector.Width)&1 == 1
}

// window returns up to size bytes from the record that starts at an offset. Masks start at a
// multiple of 64 bytes, and so the window starts with the end of the row before.
func (k *keptMasks) window(offset, size int) maskedText {
	from := offset / vector.Width
	text := k.text[from*vector.Width:]
	text = text[:min(size, len(text))]
	return maskedText{text, offset % vector.Width, k.masks[from:][:(len(text)+vector.Width-1)/vector.Width], k.traits, true}
}
