package extsort

import "encoding/binary"

// A row is stored as the lengths of its key and value, as varints, and then the two.

const maxHeader = 2 * binary.MaxVarintLen32

func appendRow(to, key, value []byte) []byte {
	to = binary.AppendUvarint(to, uint64(len(key)))
	to = binary.AppendUvarint(to, uint64(len(value)))
	return append(append(to, key...), value...)
}

// measureRow returns where the first row's key starts, where its value starts
// and where it ends. If data holds only part of the row, end lies past data.
func measureRow(data []byte) (key, value, end int) {
	if len(data) >= 2 && data[0]|data[1] < 0x80 {
		return 2, 2 + int(data[0]), 2 + int(data[0]) + int(data[1])
	}
	keyLength, n := binary.Uvarint(data)
	valueLength, m := binary.Uvarint(data[n:])
	if m == 0 {
		return 0, 0, len(data) + 1
	}
	value = n + m + int(keyLength)
	return n + m, value, value + int(valueLength)
}

func keyOf(row []byte) []byte {
	key, value, _ := measureRow(row)
	return row[key:value]
}

// A prefix is a key's first prefixLength bytes and then its length, up to one
// more than that. Prefixes compare as integers in the order of their keys.
type prefix uint64

const prefixLength = 7

func prefixOf(key []byte) prefix {
	if len(key) > prefixLength {
		return prefix(binary.BigEndian.Uint64(key))&^0xff | (prefixLength + 1)
	}
	p := prefix(len(key))
	for i, c := range key {
		p |= prefix(c) << (uint(56-8*i) & 63)
	}
	return p
}

// whole reports whether the prefix holds all of its key.
func (p prefix) whole() bool { return byte(p) != prefixLength+1 }
