// parse=swar: treat 64-bit words as eight lanes. Two of them cover any IPv4
// address, and a mask of what is not a digit gives the four octets with no branch
// to mispredict. It runs on any processor, at some seventy operations an address.

package address

import (
	"encoding/binary"
	"math/bits"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// SWAR returns the parser that works on words.
func SWAR() Parser { return Parser{vector.Portable(), quadsSWAR, parseBare} }

func quadsSWAR(text []byte, starts, numbers, others []uint32) (found int) {
	for i, start := range starts {
		w := windowAt(text, int(start))
		if number, length, ok := w.quad(); ok && isBlank(w[length]) {
			numbers[found] = number
			found++
		} else {
			others[i-found] = uint32(i)
		}
	}
	return found
}

func parseBare(text []byte) (Addr, bool) {
	if number, ok := parseIPv4(text); ok {
		return From4(number), true
	}
	return parseIPv6(text)
}

func parseIPv4(text []byte) (uint32, bool) {
	if len(text) < len("0.0.0.0") || len(text) > len("255.255.255.255") {
		return 0, false
	}
	// The window runs on past the text, but a field is never followed by a digit.
	number, length, ok := windowAt(text, 0).quad()
	return number, ok && length == len(text)
}

// A window is the text from the start of a field on, long enough to need no bounds checks.
type window [40]byte

func windowAt(text []byte, at int) *window { return (*window)(text[at : at+len(window{})]) }

// quad reads the IPv4 address that w starts with.
func (w *window) quad() (number uint32, length int, ok bool) {
	ends := nonDigits(wordAt(w[:], 0)) | nonDigits(wordAt(w[:], 8))<<8 | 0xf<<16
	a := bits.TrailingZeros32(ends) & 31
	ends &= ends - 1
	b := bits.TrailingZeros32(ends) & 31
	ends &= ends - 1
	c := bits.TrailingZeros32(ends) & 31
	ends &= ends - 1
	d := bits.TrailingZeros32(ends) & 31

	first, bad1 := octet(binary.LittleEndian.Uint32(w[:]), a)
	second, bad2 := octet(binary.LittleEndian.Uint32(w[a+1:]), b-a-1)
	third, bad3 := octet(binary.LittleEndian.Uint32(w[b+1:]), c-b-1)
	fourth, bad4 := octet(binary.LittleEndian.Uint32(w[c+1:]), d-c-1)
	notDots := (w[a] ^ '.') | (w[b] ^ '.') | (w[c] ^ '.')
	return first<<24 | second<<16 | third<<8 | fourth, d, (bad1|bad2|bad3|bad4)>>8|uint32(notDots) == 0
}

// nonDigits has a bit for each byte of word that is not a digit.
func nonDigits(word uint64) uint32 {
	const gather = 0x0002040810204081 // moves the top bits side by side
	return uint32(above(word^'0'*eachByte, 9) * gather >> 56)
}

// leastOctet rules out leading zeros, which some programs read as octal, and wrong lengths.
var leastOctet = [8]uint32{1 << 16, 0, 10, 100, 1 << 16, 1 << 16, 1 << 16, 1 << 16}

// octet reads the digits that a word starts with. Bad exceeds 255 unless they make an octet.
func octet(word uint32, digits int) (value, bad uint32) {
	word = word & 0x0f0f0f << (uint(24-8*digits) & 31)
	value = uint32(byte(word))*100 + uint32(byte(word>>8))*10 + uint32(byte(word>>16))
	return value, value | (value - leastOctet[digits&7]) | uint32(digits)<<5&^0xff
}
