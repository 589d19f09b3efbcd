package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// mostKept bounds the text whose masks are kept. They take a quarter of its size.
const mostKept = 4 << 20

// kept holds the masks that framing made of a chunk, so that parsing need not make them again.
type kept struct {
	text   []byte // whole records, none of them unusual, if the guess at their start was right
	masks  []vector.Masks
	traits vector.Traits
}

// frame frames data as far as masks can, and leaves what follows anything unusual to rest.
func (k *kept) frame(data []byte, kernels vector.Kernels, delimiter byte, rest blocks.Framer) (length, lines int) {
	if len(data) > mostKept {
		k.text = nil
		return rest(data)
	}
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
func (k *kept) offset(rest []byte) (offset int, sameArray bool) {
	end := func(s []byte) *byte { return &s[:cap(s)][cap(s)-1] }
	return cap(k.text) - cap(rest), len(k.text) > 0 && end(k.text) == end(rest)
}

// startsRecord reports whether the masks have a record start at an offset. Where one really
// does start there, they are right from then on, whether or not the guess was.
func (k *kept) startsRecord(offset int) bool {
	if offset <= 0 || offset >= len(k.text) {
		return offset == 0
	}
	return k.masks[(offset-1)/vector.Width].LineEnds>>((offset-1)%vector.Width)&1 == 1
}
