package groupby

import (
	"bytes"
	"encoding/binary"
	"math/big"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// wideTotals is [totals] in numbers of any size, with a scale of its own.
type wideTotals struct {
	min, max, sum big.Int
	count         int64
	scale         int
	spare         big.Int
}

func (w *wideTotals) numbers() [3]*big.Int { return [...]*big.Int{&w.min, &w.max, &w.sum} }

// size counts the struct, its entry in a map, and the spare words that package big adds.
func (w *wideTotals) size() int {
	return 352 + 8*(len(w.min.Bits())+len(w.max.Bits())+len(w.sum.Bits()))
}

func (w *wideTotals) setFixed(t totals, scale int) *wideTotals {
	w.min.SetInt64(t.Min)
	w.max.SetInt64(t.Max)
	w.sum.SetInt64(t.Sum)
	w.count, w.scale = t.Count, scale
	return w
}

func (w *wideTotals) setLong(l *longTotals) *wideTotals {
	l.min.store(&w.min, &w.spare)
	l.max.store(&w.max, &w.spare)
	l.sum.store(&w.sum, &w.spare)
	w.count, w.scale = l.count, l.scale
	return w
}

// setText makes w the totals of one number, written as in -1234.5.
func (w *wideTotals) setText(text []byte) *wideTotals {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	_, fraction, _ := bytes.Cut(digits, []byte("."))
	w.count, w.scale = 1, len(fraction)
	w.sum.SetInt64(0)
	// This is several times as fast as big.Int's SetString.
	var chunk int64
	var length int
	for i, c := range digits {
		if c != '.' {
			chunk, length = chunk*10+int64(c-'0'), length+1
		}
		if length == vector.FixedDigits || i == len(digits)-1 {
			w.sum.Add(shiftDecimal(&w.sum, length), w.min.SetInt64(chunk))
			chunk, length = 0, 0
		}
	}
	if negative {
		w.sum.Neg(&w.sum)
	}
	w.min.Set(&w.sum)
	w.max.Set(&w.sum)
	return w
}

var bigPowers = func() (powers [len(vector.PowersOfTen)]*big.Int) {
	for i, power := range vector.PowersOfTen {
		powers[i] = big.NewInt(power)
	}
	return powers
}()

// shiftDecimal multiplies n by ten so many times.
func shiftDecimal(n *big.Int, places int) *big.Int {
	for ; places > 0; places -= vector.FixedDigits {
		n.Mul(n, bigPowers[min(places, vector.FixedDigits)])
	}
	return n
}

func (w *wideTotals) raiseScale(scale int) {
	for _, n := range w.numbers() {
		shiftDecimal(n, scale-w.scale)
	}
	w.scale = max(w.scale, scale)
}

// add may raise the scale of other.
func (w *wideTotals) add(other *wideTotals) {
	w.raiseScale(other.scale)
	other.raiseScale(w.scale)
	if w.count == 0 || other.min.Cmp(&w.min) < 0 {
		w.min.Set(&other.min)
	}
	if w.count == 0 || other.max.Cmp(&w.max) > 0 {
		w.max.Set(&other.max)
	}
	w.sum.Add(&w.sum, &other.sum)
	w.count += other.count
}

// encode writes each number as its length in bytes, negative if the number is, and then those bytes.
func (w *wideTotals) encode(dst []byte) []byte {
	dst = binary.AppendVarint(binary.AppendVarint(dst, w.count), int64(w.scale))
	for _, n := range w.numbers() {
		magnitude := n.Bytes()
		dst = append(binary.AppendVarint(dst, int64(n.Sign()*len(magnitude))), magnitude...)
	}
	return dst
}

func (w *wideTotals) decode(data []byte) (rest []byte) {
	w.count, data = cutVarint(data)
	scale, data := cutVarint(data)
	w.scale = int(scale)
	for _, n := range w.numbers() {
		var length int64
		length, data = cutVarint(data)
		if n.SetBytes(data[:max(length, -length)]); length < 0 {
			n.Neg(n)
		}
		data = data[max(length, -length):]
	}
	return data
}
