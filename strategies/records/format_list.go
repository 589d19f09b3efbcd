package records

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// logFormats lists what [Format.Name] may be, besides CSV.
var logFormats = []logFormat{
	{name: "combined", recognize: isCombined, names: func([]byte, []string) []string { return combinedNames }, newParser: newCombinedParser},
	{name: "json", recognize: isJSONLines, newParser: newJSONParser},
	{name: "w3c", recognize: isW3C, names: w3cNames, advance: latestFields, check: checkW3CName, newParser: newW3CParser},
}

// LogFormatOf returns the [Format.Name] of a file that begins with head, if it is plainly a log.
func LogFormatOf(head []byte) string {
	for _, log := range logFormats {
		if log.recognize(head) {
			return log.name
		}
	}
	return ""
}

// firstLine returns the first line that is not blank, without outer white space.
func firstLine(head []byte) []byte {
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte{'\n'})
	return bytes.TrimSpace(line)
}

// offsetsFor returns an array with room for whatever a kernel finds in text.
func offsetsFor(text []byte, old []uint32) []uint32 {
	return slices.Grow(old[:0], len(text)+2*vector.Width)
}

// wordAt returns eight bytes, which may lie in the padding behind text.
func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// wordOf is [wordAt] for up to eight bytes of a constant. The rest are zero.
func wordOf(text string) uint64 {
	var word [8]byte
	copy(word[:], text)
	return binary.LittleEndian.Uint64(word[:])
}

// firstInWord sets the top bit of the first byte of word that is c. It may set those of later bytes too.
func firstInWord(word uint64, c byte) uint64 {
	const eachByte = 0x0101010101010101
	word ^= uint64(c) * eachByte
	return (word - eachByte) &^ word & (0x80 * eachByte)
}

// indexFrom returns the offset of the first c in text[from:to], or else to.
func indexFrom(text []byte, from, to int, c byte) int {
	// A search of less than a vector takes branches that cannot be predicted, so it runs on into the padding.
	i := bytes.IndexByte(text[from:max(to, from+vector.Width)], c)
	return from + int(min(uint(i), uint(to-from)))
}

// contentEnd returns where a line ends without its LF or CRLF, given where the next starts.
func contentEnd(text []byte, start, next int) int {
	if next-start > 1 && text[next-2] == '\r' {
		return next - 2
	}
	return next - 1
}
