package inflate

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// An oddEncoder writes valid streams that no real encoder would: lopsided codes
// whose longest words are common, every length, and distances up to the whole window.
// It works out its symbols from RFC 1951, not from the decoder's tables.
type oddEncoder struct {
	*rand.Rand
	data  []byte
	nbits int
	text  []byte
}

func oddStream(seed uint64, blocks, symbols int) (data, text []byte) {
	e := oddEncoder{Rand: rand.New(rand.NewPCG(seed, 0))}
	for left := blocks - 1; left >= 0; left-- {
		e.put(1-min(left, 1), 1)
		kind := min(e.IntN(5), 2)
		e.put(kind, 2)
		switch n := e.IntN(symbols); kind {
		case 0:
			e.stored(n)
		case 1:
			lengths := slices.Concat(repeat(8, 144), repeat(9, 112), repeat(7, 24), repeat(8, 8))
			e.coded(n, lengths, repeat(5, 30))
		default:
			e.dynamic(n)
		}
	}
	return e.data, e.text
}

func (e *oddEncoder) put(value, n int) {
	for i := range n {
		if e.nbits%8 == 0 {
			e.data = append(e.data, 0)
		}
		e.data[e.nbits/8] |= byte(value>>i&1) << (e.nbits % 8)
		e.nbits++
	}
}

func (e *oddEncoder) stored(n int) {
	e.put(0, -e.nbits&7)
	e.put(n, 16)
	e.put(^n, 16)
	for range n {
		e.text = append(e.text, byte(e.Uint32()))
		e.put(int(e.text[len(e.text)-1]), 8)
	}
}

// randomCode returns the lengths of a complete code, or of a single word, that includes the given symbol.
func (e *oddEncoder) randomCode(alphabet, including int) []byte {
	leaves, lopsided := []byte{0}, e.IntN(2) == 0
	for n := 1 + e.IntN(1+e.IntN(alphabet)); len(leaves) < n; {
		i := e.IntN(len(leaves))
		if lopsided && e.IntN(2) == 0 {
			i = len(leaves) - 1
		}
		if leaves[i] < 15 {
			leaves[i]++
			leaves = append(leaves, leaves[i])
		}
	}
	lengths, symbols := make([]byte, alphabet), e.Perm(alphabet)
	symbols[slices.Index(symbols, including)], symbols[0] = symbols[0], including
	for i, n := range leaves {
		lengths[symbols[i]] = max(n, 1)
	}
	return lengths
}

func (e *oddEncoder) dynamic(n int) {
	lengths, distances := e.randomCode(286, 256), e.randomCode(30, e.IntN(30))
	e.put(286-257, 5)
	e.put(30-1, 5)
	e.put(19-4, 4)
	e.put(0, 3*3)
	for range 16 {
		e.put(4, 3)
	}
	for _, length := range slices.Concat(lengths, distances) {
		e.put(int(bits.Reverse8(length)>>4), 4)
	}
	e.coded(n, lengths, distances)
}

// writer returns the symbols that a code has, and a function that writes one.
func (e *oddEncoder) writer(lengths []byte) (symbols []int, write func(symbol int)) {
	words, next := make([]uint16, len(lengths)), uint16(0)
	for n := byte(1); n <= 15; n, next = n+1, 2*next {
		for symbol, length := range lengths {
			if length == n {
				symbols, words[symbol] = append(symbols, symbol), bits.Reverse16(next)>>(16-n)
				next++
			}
		}
	}
	return symbols, func(symbol int) { e.put(int(words[symbol]), int(lengths[symbol])) }
}

// extra favours the ends of a range.
func (e *oddEncoder) extra(n int) int { return []int{0, 1<<n - 1, e.IntN(1 << n)}[e.IntN(3)] }

func (e *oddEncoder) coded(n int, lengths, distances []byte) {
	symbols, write := e.writer(lengths)
	distanceSymbols, writeDistance := e.writer(distances)
	for range n {
		symbol := symbols[e.IntN(1+e.IntN(len(symbols)))]
		if symbol < 256 {
			write(symbol)
			e.text = append(e.text, byte(symbol))
			continue
		}
		s, lengthBits, length := symbol-257, 0, symbol-254
		if s == 28 {
			length = 258
		} else if s >= 8 {
			lengthBits = s/4 - 1
			length = 3 + (4+s%4)<<lengthBits
		}
		d := distanceSymbols[e.IntN(len(distanceSymbols))]
		distanceBits, distance := 0, 1+d
		if d >= 4 {
			distanceBits = d/2 - 1
			distance = 1 + (2+d%2)<<distanceBits
		}
		longer, further := e.extra(lengthBits), e.extra(distanceBits)
		if s < 0 || s > 28 || distance+further > len(e.text) {
			continue
		}
		write(symbol)
		e.put(longer, lengthBits)
		writeDistance(d)
		e.put(further, distanceBits)
		for range length + longer {
			e.text = append(e.text, e.text[len(e.text)-distance-further])
		}
	}
	write(256)
}
