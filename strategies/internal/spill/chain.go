package spill

import (
	"encoding/binary"
	"sync/atomic"
)

// LinkSize is the room that each piece of a [Chain] needs in front of its data.
const LinkSize = 16

// A Chain is an unordered set of pieces in a file. Each piece says where the one
// before it lies, so any number of chains share one descriptor, and a chain
// takes the same memory at any length. The zero value is empty.
type Chain struct{ last atomic.Pointer[extent] }

type extent struct{ offset, size int64 }

// Append adds piece[LinkSize:] to the chain, and overwrites the bytes before it. Calls may overlap.
func (c *Chain) Append(f *File, piece []byte) error {
	at := &extent{f.Reserve(int64(len(piece))), int64(len(piece))}
	var before extent
	if last := c.last.Swap(at); last != nil {
		before = *last
	}
	binary.LittleEndian.PutUint64(piece, uint64(before.offset))
	binary.LittleEndian.PutUint64(piece[8:], uint64(before.size))
	_, err := f.WriteAt(piece, at.offset)
	return err
}

// Each reads the pieces into buf, which must hold the longest, and hands do the data of each.
func (c *Chain) Each(f *File, buf []byte, do func(data []byte) error) error {
	last := c.last.Load()
	if last == nil {
		return nil
	}
	for at := *last; at.size > 0; {
		piece := buf[:at.size]
		if _, err := f.ReadAt(piece, at.offset); err != nil {
			return err
		}
		at = extent{int64(binary.LittleEndian.Uint64(piece)), int64(binary.LittleEndian.Uint64(piece[8:]))}
		if err := do(piece[LinkSize:]); err != nil {
			return err
		}
	}
	return nil
}
