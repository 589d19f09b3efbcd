package datagen

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// CellKind is the type that a spreadsheet cell must have.
type CellKind byte

// The kinds of cell, with the spelling of each one's value.
const (
	NoCell     CellKind = iota
	TextCell            // as it is
	NumberCell          // the shortest decimal
	BoolCell            // 0 or 1
	TimeCell            // 2006-01-02 15:04:05
)

// AppendCell adds a cell to the description of a row.
func AppendCell[T string | []byte](row []byte, column int, kind CellKind, value T) []byte {
	if kind == NoCell {
		return row
	}
	row = binary.AppendUvarint(append(row, byte(kind)), uint64(column))
	return append(binary.AppendUvarint(row, uint64(len(value))), value...)
}

// HashRow reduces the description of a row to a number.
func HashRow(row []byte) uint64 { return Mix(uint64(len(row))<<32 | uint64(crc32.ChecksumIEEE(row))) }

// SheetDigest sums up rows and their order, however they are divided among files.
type SheetDigest struct {
	Rows int64
	sum  uint64
}

// AddRow appends a row.
func (d *SheetDigest) AddRow(hash uint64) { d.Append(SheetDigest{1, hash}) }

// Append appends the rows of another digest.
func (d *SheetDigest) Append(next SheetDigest) {
	// The sum is a polynomial with a term for each row: move the terms so far up by next.Rows.
	for power, n := uint64(golden), next.Rows; n > 0; power, n = power*power, n/2 {
		if n%2 == 1 {
			d.sum *= power
		}
	}
	d.Rows, d.sum = d.Rows+next.Rows, d.sum+next.sum
}

func (d SheetDigest) String() string { return fmt.Sprintf("%d rows, digest %016x", d.Rows, d.sum) }
