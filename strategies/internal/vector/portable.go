package vector

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const (
	lanes    = 0x0101010101010101
	lowBits  = 0x7f * lanes
	highBits = 0x80 * lanes
)

// differing returns a word whose lanes have their top bit set where word's and pattern's differ.
func differing(word, pattern uint64) uint64 {
	x := word ^ pattern
	return x&lowBits + lowBits | x
}

// match returns a bit for each byte of text that equals c.
func match(text *[Width]byte, c byte) uint64 {
	pattern := uint64(c) * lanes
	// Lane j of word i lands on bit 8j+i, and a transposition takes it to bit 8i+j.
	m := ^(differing(binary.LittleEndian.Uint64(text[0:]), pattern)>>7&lanes |
		differing(binary.LittleEndian.Uint64(text[8:]), pattern)>>6&(lanes<<1) |
		differing(binary.LittleEndian.Uint64(text[16:]), pattern)>>5&(lanes<<2) |
		differing(binary.LittleEndian.Uint64(text[24:]), pattern)>>4&(lanes<<3) |
		differing(binary.LittleEndian.Uint64(text[32:]), pattern)>>3&(lanes<<4) |
		differing(binary.LittleEndian.Uint64(text[40:]), pattern)>>2&(lanes<<5) |
		differing(binary.LittleEndian.Uint64(text[48:]), pattern)>>1&(lanes<<6) |
		differing(binary.LittleEndian.Uint64(text[56:]), pattern)&(lanes<<7))
	m = swapBits(m, 0x00aa00aa00aa00aa, 7)
	m = swapBits(m, 0x0000cccc0000cccc, 14)
	return swapBits(m, 0x00000000f0f0f0f0, 28)
}

// swapBits exchanges the bits under mask with those that lie distance above them.
func swapBits(x, mask uint64, distance uint) uint64 {
	t := (x ^ x>>distance) & mask
	return x ^ t ^ t<<distance
}

// prefixXor sets each bit that has an odd number of set bits at or below it.
func prefixXor(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}

func surveyPortable(text []byte) (lineFeeds int, quotes bool) {
	return bytes.Count(text, []byte{'\n'}), bytes.IndexByte(text, '"') >= 0
}

func classifyPortable(text []byte, delimiter byte, masks []Masks) (regular, count int, traits Traits) {
	traits = TraitsOf(text) &^ DoubledQuotes
	// What the previous 64 bytes leave for the next: all ones inside quotes, and single bits.
	var inside, closed uint64
	mayOpen := uint64(1)
	for i := range masks {
		window := text[i*Width : (i+1)*Width+1]
		word := (*[Width]byte)(window)
		lineEnds := match(word, '\n')
		separators := match(word, delimiter) | lineEnds
		if traits&Quotes == 0 {
			masks[i] = Masks{separators, lineEnds}
			count += bits.OnesCount64(lineEnds)
			continue
		}
		quotes := match(word, '"')
		quoted := prefixXor(quotes) ^ inside
		masks[i] = Masks{separators &^ quoted, lineEnds &^ quoted}
		count += bits.OnesCount64(lineEnds &^ quoted)

		if lineEnds&quoted != 0 {
			traits |= QuotedLineFeeds
		}
		closers := quotes &^ quoted
		afterCloser := closers<<1 | closed
		if afterCloser&quotes != 0 {
			traits |= DoubledQuotes
		}
		junk := afterCloser &^ (separators | quotes)
		if junk != 0 {
			junk &^= match(word, '\r') & match((*[Width]byte)(window[1:]), '\n')
		}
		openers := separators | closers
		if irregular := junk | quotes&quoted&^(openers<<1|mayOpen); irregular != 0 {
			return i*Width + bits.TrailingZeros64(irregular), count, traits
		}
		inside, closed, mayOpen = -(quoted >> 63), closers>>63, openers>>63
	}
	return len(text), count, traits
}

// TraitsOf returns the traits that text may have, by a quick search.
func TraitsOf(text []byte) (traits Traits) {
	if bytes.IndexByte(text, '"') >= 0 {
		traits |= Quotes | DoubledQuotes
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		traits |= CarriageReturns
	}
	return traits
}

// pickPortable finds the wanted separators by their rank, since Go has no bit deposit.
func pickPortable(_ []byte, masks []Masks, phases []phase, bounds []uint32) int {
	count, at := 0, 0
	for i, m := range masks {
		n := bits.OnesCount64(m.Separators)
		present := uint64(1)<<n - 1
		wanted, lineEnds := phases[at].wanted&present, phases[at].lineEnds&present
		next, base := count, uint32(i*Width+1)
		var found uint64
		if wanted == present {
			for rest, rank := m.Separators, uint(0); rest != 0; rest, rank = rest&(rest-1), rank+1 {
				place := uint(bits.TrailingZeros64(rest))
				bounds[next] = base + uint32(place)
				found |= m.LineEnds >> (place & 63) & 1 << (rank & 63)
				next++
			}
		} else {
			for rest := m.LineEnds; rest != 0; rest &= rest - 1 {
				found |= 1 << (bits.OnesCount64(m.Separators&(rest&-rest-1)) & 63)
			}
			for totals := runningCounts(m.Separators); wanted != 0; wanted &= wanted - 1 {
				bounds[next] = base + nthBit(m.Separators, totals, uint64(bits.TrailingZeros64(wanted)))
				next++
			}
		}
		if found != lineEnds {
			break
		}
		if count, at = next, at+n; at >= len(phases) {
			at -= len(phases)
		}
	}
	return count
}

// runningCounts returns in each lane how many bits of x are set in it and in the lanes below.
func runningCounts(x uint64) uint64 {
	x -= x >> 1 & (0x55 * lanes)
	x = x&(0x33*lanes) + x>>2&(0x33*lanes)
	return (x + x>>4) & (0x0f * lanes) * lanes
}

// nthBit returns the place of the set bit of x that has n others below it, with no branch. Totals is runningCounts(x).
func nthBit(x, totals, n uint64) uint32 {
	passed := ((n*lanes | highBits) - totals) & highBits // marks the lanes that end before the bit
	shift := ((passed >> 7) * lanes >> 56) * 8 & 63
	before := (totals << 8) >> shift
	return uint32(shift) + uint32(bitPlaces[byte(x>>shift)][(n-before)&7])
}

// bitPlaces lists the places of the set bits of each byte.
var bitPlaces = func() (places [256][8]uint8) {
	for b := range places {
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			places[b][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return places
}()
