package snapshot

import (
	"math"
	"sync"
)

// Type is the form of one value. On SQLite it can differ from row to row.
type Type uint8

// The forms of value. Booleans are the Int values 0 and 1.
const (
	Null Type = iota
	Int
	Float
	// Digits is an exact number as text.
	Digits
	Text
	Binary
)

// Value is one value of a [Batch]. It holds no pointer, so the collector need not scan it.
type Value struct {
	bits uint64 // the number, or where the bytes start
	size uint32
	Type Type
}

// Int returns a value of type Int.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns a value of type Float.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// MaxValueBytes is how much of a value a batch keeps, so that huge ones cannot fill memory.
const MaxValueBytes = 128 << 10

// A batch ends with the row that reaches either size. What is made from it then fits a core's cache.
const (
	batchValues = 8 << 10
	batchBytes  = 128 << 10
)

// Batch holds whole rows. Whoever is given one owns it.
type Batch struct {
	Columns []Column
	// Values holds row after row.
	Values []Value
	data   []byte
}

var spareBatches = sync.Pool{New: func() any { return new(Batch) }}

func newBatch(columns []Column) *Batch {
	b := spareBatches.Get().(*Batch)
	b.Columns, b.Values, b.data = columns, b.Values[:0], b.data[:0]
	return b
}

// Release lets the batch's memory be used again.
func (b *Batch) Release() { spareBatches.Put(b) }

// Rows returns the number of rows.
func (b *Batch) Rows() int { return len(b.Values) / len(b.Columns) }

// Size returns how many bytes the values of type Digits, Text and Binary hold at most.
func (b *Batch) Size() int { return len(b.data) }

// Bytes returns a value of type Digits, Text or Binary.
func (b *Batch) Bytes(v Value) []byte { return b.data[v.bits:][:v.size] }

// Cut moves the first rows to a new batch.
func (b *Batch) Cut(rows int) *Batch {
	head, n := newBatch(b.Columns), rows*len(b.Columns)
	for _, v := range b.Values[:n] {
		if v.Type >= Digits {
			head.AddBytes(v.Type, b.Bytes(v))
		} else {
			head.Values = append(head.Values, v)
		}
	}
	b.Values = b.Values[n:]
	return head
}

// AddNull adds a NULL.
func (b *Batch) AddNull() { b.Values = append(b.Values, Value{}) }

// AddInt adds a value of type Int.
func (b *Batch) AddInt(n int64) { b.Values = append(b.Values, Value{bits: uint64(n), Type: Int}) }

// AddFloat adds a value of type Float.
func (b *Batch) AddFloat(f float64) {
	b.Values = append(b.Values, Value{bits: math.Float64bits(f), Type: Float})
}

// AddBytes adds a copy of a value of type Digits, Text or Binary.
func (b *Batch) AddBytes(t Type, value []byte) {
	value = value[:min(len(value), MaxValueBytes)]
	b.Values = append(b.Values, Value{uint64(len(b.data)), uint32(len(value)), t})
	b.data = append(b.data, value...)
}

// Fill calls addRow until it has no more, and emits the batches.
func Fill(columns []Column, emit func(*Batch) error, addRow func(*Batch) (more bool, err error)) error {
	for more := true; more; {
		b := newBatch(columns)
		for more && len(b.Values) < batchValues && len(b.data) < batchBytes {
			var err error
			if more, err = addRow(b); err != nil {
				return err
			}
		}
		if err := emit(b); err != nil {
			return err
		}
	}
	return nil
}
