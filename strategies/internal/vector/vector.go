// Package vector holds the kernels that scan CSV text and work on its columns. Each has
// a portable form, forms in AVX2 or AVX-512 that are generated from the asm folder, and most have one in NEON.
//
// Kernels read up to 64 bytes past the end of their text, so it must have that much capacity to spare.
package vector

import "math/bits"

//go:generate go run -C asm . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vector

// Width is the number of bytes that one [Masks] describes.
const Width = 64

// Masks has a bit for each of [Width] bytes of text. Bytes inside quotes have none set.
type Masks = struct {
	// Separators marks delimiters and line feeds, LineEnds only the line feeds.
	Separators, LineEnds uint64
}

// Traits says what kinds of byte a text may hold, so that fields need no cleaning of the others.
type Traits = uint64

// The traits of a text.
const (
	Quotes Traits = 1 << iota
	DoubledQuotes
	CarriageReturns
	QuotedLineFeeds
)

// A Tier is an instruction set that kernels are written in.
type Tier int

// The tiers. Each may use the kernels of those before it that its processor has.
const (
	TierPortable Tier = iota
	TierAVX2
	TierAVX512
	TierNEON
)

// Kernels is one tier's implementation of the steps.
type Kernels struct {
	Tier Tier

	survey     func(text []byte) (lineFeeds int, quotes bool)
	classify   func(text []byte, delimiter byte, masks []Masks) (regular, lineEnds int, traits Traits)
	pick       func(text []byte, masks []Masks, phases []phase, bounds []uint32) (count int)
	decimals   func(fields Fields, point byte, values []float64) (all bool)
	fixed      func(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool)
	hash       func(fields Fields, seed *Seed, hashes []uint32)
	probe      func(buckets []Bucket, shift uint, hashes, ids []uint32)
	match      func(data []byte, bounds []uint32, stride int, known []byte, knownBounds, ids, missed []uint32) (count int)
	accumulate func(totals []Totals, ids, rows []uint32, values []int64) (done int)
	concat     func(columns []fieldsLayout, text []byte, ends []uint32) (fits bool)
	scatter    func(memory []byte, pages []Page, hashes []uint32, columns *[2]fieldsLayout) (done int)
}

// Portable returns the kernels written in Go, which treat a 64-bit word as eight lanes.
func Portable() Kernels {
	return Kernels{
		survey: surveyPortable, classify: classifyPortable, pick: pickPortable, decimals: decimalsPortable, fixed: fixedPortable,
		hash: hashPortable, probe: probePortable, match: matchPortable, accumulate: accumulatePortable, concat: concatPortable, scatter: scatterPortable,
	}
}

// Best returns the fastest kernels that this processor can run.
func Best() Kernels { return supported[len(supported)-1] }

var supported = Supported()

// Survey counts the line feeds in text and looks for a quote, in one pass.
func (k Kernels) Survey(text []byte) (lineFeeds int, quotes bool) {
	whole := len(text) &^ (Width - 1)
	lineFeeds, quotes = k.survey(text[:whole])
	more, tailQuotes := surveyPortable(text[whole:])
	return lineFeeds + more, quotes || tailQuotes
}

// Classified is what [Kernels.Classify] finds in a text.
type Classified struct {
	Masks []Masks
	// Regular is the length of the text that the masks describe, and LineEnds how many of those they mark.
	Regular, LineEnds int
	Traits            Traits
}

// Classify finds the separators of text, which starts at the start of a record,
// and returns them in the array of masks, which needs one element for every
// [Width] bytes or part of it.
//
// It tells inside from outside by counting quotes, which is only sound while each
// quote opens a field, closes one or is doubled. So it stops at the first byte that shows otherwise.
func (k Kernels) Classify(text []byte, delimiter byte, masks []Masks) Classified {
	_ = text[:len(text)+Width]
	masks = masks[:(len(text)+Width-1)/Width]
	regular, lineEnds, traits := k.classify(text, delimiter, masks)
	regular = min(regular, len(text))
	// The kernel finishes the masks that it stops in.
	if at := regular / Width; at < len(masks) {
		last, used := &masks[at], uint64(1)<<(regular%Width)-1
		lineEnds -= bits.OnesCount64(last.LineEnds &^ used)
		*last = Masks{last.Separators & used, last.LineEnds & used}
	}
	return Classified{masks[:(regular+Width-1)/Width], regular, lineEnds, traits}
}

// Pick writes the offset that follows each separator of text wanted by pattern, and
// returns how many it wrote. It stops before the first masks in which a line end
// is out of place: a row there has the wrong number of fields.
// Bounds needs room for [Pattern.Room] offsets.
func (k Kernels) Pick(text []byte, masks []Masks, pattern Pattern, bounds []uint32) int {
	return k.pick(text, masks, pattern.phases, bounds[:pattern.Room(len(masks))])
}

// Decimals converts the first len(values) fields. It handles at least those of up to
// eight bytes that hold only a minus sign, digits and the decimal point, rounding
// correctly. It leaves NaN for the others, and reports whether it handled all.
func (k Kernels) Decimals(fields Fields, point byte, values []float64) (all bool) {
	return k.decimals(fields, point, values)
}
