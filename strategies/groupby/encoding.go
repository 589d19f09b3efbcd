package groupby

import (
	"encoding/binary"
	"math/bits"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A group's totals of one column start with a byte that holds the scale in its low half, and the form in its high half.
// A form of up to eight is the number of bytes in a single value, zigzag and little-endian. The others are these.
// Partial results hold these bytes, so a change needs a new version of their format.
const (
	formNone = 9 + iota
	formMany // count, minimum, maximum and sum, as varints
	formWide // as [wideTotals.encode] writes them
	formLong // as [longTotals.encode] does
)

func (c *column) encode(dst []byte, id uint32) []byte {
	if c.hasLong(id) {
		if long := c.gatherLong(id); !c.hasWide(id) {
			return long.encode(append(dst, formLong<<4))
		}
	}
	if c.hasWide(id) {
		return c.whole(id).encode(append(dst, formWide<<4))
	}
	t := &c.fixed[id]
	switch t.Count {
	case 1:
		zigzag := uint64(t.Sum<<1 ^ t.Sum>>63)
		size := (bits.Len64(zigzag) + 7) / 8
		return binary.LittleEndian.AppendUint64(append(dst, byte(size<<4|c.scale)), zigzag)[:len(dst)+1+size]
	case 0:
		return append(dst, formNone<<4)
	}
	dst = append(dst, byte(formMany<<4|c.scale))
	for _, n := range [...]int64{t.Count, t.Min, t.Max, t.Sum} {
		dst = binary.AppendVarint(dst, n)
	}
	return dst
}

// merge adds to each group the totals at its offset in data, and moves that offset past them.
func (c *column) merge(ids []uint32, data []byte, offsets []uint32) {
	c.singles.Values, c.singles.Scale, c.places = c.singles.Values[:0], c.scale, c.places[:0]
	for i, id := range ids {
		at, value := offsets[i], int64(vector.NotFixed)
		if form := uint32(data[at] >> 4); form < formNone && int(data[at]&15) == c.singles.Scale {
			value, offsets[i] = single(data[at+1:], form), at+1+form
		} else {
			offsets[i] = uint32(len(data) - len(c.mergeAny(id, data[at:])))
		}
		c.singles.Values, c.places = append(c.singles.Values, value), append(c.places, uint32(i))
	}
	c.update(&c.singles, c.places, ids)
}

func single(data []byte, size uint32) int64 {
	zigzag := binary.LittleEndian.Uint64(data[:8]) & (1<<(8*size) - 1)
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// mergeAny adds encoded totals of any form to a group, and returns what follows them.
func (c *column) mergeAny(id uint32, data []byte) []byte {
	form, scale, data := uint32(data[0]>>4), int(data[0]&15), data[1:]
	var t totals
	switch form {
	case formNone:
		return data
	case formWide:
		data = c.scratch.decode(data)
		c.addWide(id, &c.scratch)
		return data
	case formLong:
		var l longTotals
		data = l.decode(data)
		c.addLong(id, &l)
		return data
	case formMany:
		t.Count, data = cutVarint(data)
		t.Min, data = cutVarint(data)
		t.Max, data = cutVarint(data)
		t.Sum, data = cutVarint(data)
	default:
		t.Sum, data = single(data, form), data[form:]
		t.Min, t.Max, t.Count = t.Sum, t.Sum, 1
	}
	c.raiseScale(scale)
	c.add(id, t, scale)
	return data
}

func cutVarint(data []byte) (value int64, rest []byte) {
	value, n := binary.Varint(data)
	return value, data[n:]
}
