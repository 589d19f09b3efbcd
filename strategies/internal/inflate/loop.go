package inflate

import "encoding/binary"

const (
	// inputMargin is how much a step may read, from the byte that holds its first bit.
	inputMargin = 24
	// outputMargin is how much a step may write: two literals, a match, and the rest of a wide copy.
	outputMargin = 2 + maxMatch + 64
)

// A fastLoop decodes from a bit position of in to out[written:], and returns both places anew.
// It must be given both margins, and stops where one runs out or before a step that is unusual or wrong.
// It may spoil the bytes after what it wrote.
type fastLoop func(t *tables, in []byte, position int, out []byte, written int) (newPosition, newWritten int)

func bestLoop() fastLoop {
	if loop := assemblyLoop(); loop != nil {
		return loop
	}
	return loopPortable
}

func loopPortable(t *tables, in []byte, position int, out []byte, written int) (newPosition, newWritten int) {
	// ahead is what the last step left of its bits. It is enough for a look-up, which so need not wait for the next load.
	ahead := binary.LittleEndian.Uint64(in[position>>3:]) >> (position & 7)
	for position>>3+inputMargin <= len(in) && written+outputMargin <= len(out) {
		s := t.steps[ahead%(1<<symbolTableBits)]
		bits := binary.LittleEndian.Uint64(in[position>>3:]) >> (position & 7)
		binary.LittleEndian.PutUint16(out[written:], uint16(s>>stepLiterals))
		at, rest := written+int(uint8(s>>stepLiteralCount)), bits>>(s&63)
		if s>>stepLengthBase == 0 {
			position, written, ahead = position+int(s&63), at, rest
			continue
		}
		d := t.distances[distanceTableBits+rest%(1<<distanceTableBits)]
		length := int(s>>stepLengthBase) + extraValue(bits, uint64(s))
		distance := int(d>>distanceBase) + extraValue(rest, uint64(d))
		if s == unusualStep || uint(distance-1) >= uint(at) {
			break
		}
		if length <= 16 && length <= distance {
			*(*[16]byte)(out[at : at+16]) = [16]byte(out[at-distance : at-distance+16])
		} else {
			repeatEarlier(out, at, distance, length)
		}
		position, written, ahead = position+int(s&63)+int(d&63), at+length, rest>>(d&63)
	}
	return position, written
}

// extraValue returns the extra bits that follow the codewords of a table's entry.
func extraValue(bits, entry uint64) int {
	return int(bits & (1<<(entry&63) - 1) >> (entry >> stepCodeBits & 63))
}
