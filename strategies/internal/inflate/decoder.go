package inflate

import (
	"bytes"
	"io"
	"slices"
)

const (
	endOfBlock = 256
	// firstLength is the first symbol that starts a match.
	firstLength                    = endOfBlock + 1
	lengthSymbols, distanceSymbols = 29, 30
	maxMatch                       = 258
)

// A valueRange is what a symbol of a length or distance stands for: base plus the extra bits that follow it.
type valueRange struct {
	base      uint16
	extraBits uint8
}

// valueRanges returns n ranges in a row, which double in size after every group but the first.
func valueRanges(n, group int, base uint16) []valueRange {
	ranges := make([]valueRange, n)
	for i := range ranges {
		ranges[i] = valueRange{base, uint8(max(i/group-1, 0))}
		base += 1 << ranges[i].extraBits
	}
	return ranges
}

var (
	lengthRanges   = append(valueRanges(lengthSymbols-1, 4, 3), valueRange{base: maxMatch})
	distanceRanges = valueRanges(distanceSymbols, 2, 1)

	// fixedLengths defines the two codes of a block that brings none.
	fixedLengths = slices.Concat(repeat(8, 144), repeat(9, 112), repeat(7, 24), repeat(8, 8), repeat(5, 32))
)

func repeat(length byte, n int) []byte { return bytes.Repeat([]byte{length}, n) }

// A decoder decodes one DEFLATE stream.
type decoder struct {
	in bitReader
	// out[:written] is the latest output, and at least a window of it if there has been that much.
	out      []byte
	written  int
	fastLoop fastLoop

	state     blockState
	lastBlock bool
	// stored is how much is left of a stored block.
	stored int

	symbols, distances huffman
	tables             tables
	// fixed says that the codes and tables are the fixed ones, so that a run of such blocks builds them once.
	fixed bool
}

type blockState int

const (
	betweenBlocks blockState = iota
	inStoredBlock
	inCodedBlock
)

func (d *decoder) restart() { d.written, d.state, d.lastBlock = 0, betweenBlocks, false }

// slideWindow makes room, and keeps what matches may still refer to.
func (d *decoder) slideWindow() {
	d.written = copy(d.out, d.out[max(d.written-windowSize, 0):d.written])
}

func (d *decoder) hasRoom() bool { return d.written+outputMargin <= len(d.out) }

// decode goes on until the output is nearly full or the stream ends.
func (d *decoder) decode() (ended bool, err error) {
	for err == nil && d.hasRoom() {
		switch {
		case d.state == inCodedBlock:
			err = d.decodeSymbols()
		case d.state == inStoredBlock:
			err = d.copyStored()
		case d.lastBlock:
			return true, nil
		default:
			err = d.readBlockHeader()
		}
	}
	return false, err
}

func (d *decoder) readBlockHeader() error {
	const stored, fixed, dynamic = 0, 1, 2
	d.lastBlock, d.state = d.in.take(1) == 1, inCodedBlock
	ok := false
	switch d.in.take(2) {
	case stored:
		d.in.alignToByte()
		d.state, d.stored = inStoredBlock, int(d.in.take(16))
		ok = d.stored == int(d.in.take(16)^0xffff)
	case fixed:
		ok = d.fixed || d.useCodes(fixedLengths[:maxSymbols], fixedLengths[maxSymbols:])
		d.fixed = true
	case dynamic:
		d.fixed = false
		ok = d.readCodes()
	}
	if !ok {
		return d.in.corrupt()
	}
	return d.in.overrun()
}

func (d *decoder) copyStored() error {
	n, err := io.ReadFull(&d.in, d.out[d.written:min(d.written+d.stored, len(d.out))])
	d.written += n
	if d.stored -= n; d.stored == 0 {
		d.state = betweenBlocks
	}
	return unexpected(err)
}

// readCodes reads the lengths of a block's two codes, which are written in a third.
func (d *decoder) readCodes() (ok bool) {
	symbols, distances, given := firstLength+int(d.in.take(5)), 1+int(d.in.take(5)), 4+d.in.take(4)
	if symbols > firstLength+lengthSymbols || distances > distanceSymbols {
		return false
	}
	order := [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var thirdLengths [len(order)]uint8
	for _, symbol := range order[:given] {
		thirdLengths[symbol] = uint8(d.in.take(3))
	}
	var third huffman
	lengths := make([]uint8, maxSymbols+distanceSymbols)[:symbols+distances]
	return third.build(thirdLengths[:]) && d.readLengths(&third, lengths) && d.useCodes(lengths[:symbols], lengths[symbols:])
}

func (d *decoder) readLengths(code *huffman, lengths []uint8) (ok bool) {
	const repeatLast, fewZeros, manyZeros = 16, 17, 18
	for i := 0; i < len(lengths); {
		length, count := uint8(0), uint(1)
		switch symbol := code.read(&d.in); {
		case symbol <= maxCodeBits:
			length = uint8(symbol)
		case symbol == repeatLast && i > 0:
			length, count = lengths[i-1], 3+d.in.take(2)
		case symbol == fewZeros:
			count = 3 + d.in.take(3)
		case symbol == manyZeros:
			count = 11 + d.in.take(7)
		default:
			return false
		}
		if i+int(count) > len(lengths) {
			return false
		}
		for range count {
			lengths[i] = length
			i++
		}
	}
	return true
}

func (d *decoder) useCodes(symbols, distances []uint8) (ok bool) {
	if ok = d.symbols.build(symbols) && d.distances.build(distances); ok {
		d.tables.build(&d.symbols, &d.distances)
	}
	return ok
}

// decodeSymbols runs the fast loop, and then decodes the symbol that it stopped at.
func (d *decoder) decodeSymbols() error {
	if len(d.in.unread()) >= inputMargin {
		d.in.position, d.written = d.fastLoop(&d.tables, d.in.buffer, d.in.position, d.out, d.written)
		if !d.hasRoom() {
			return nil
		}
	}
	switch symbol := d.symbols.read(&d.in); {
	case d.in.overrun() != nil || symbol >= firstLength+lengthSymbols:
		return d.in.corrupt()
	case symbol < endOfBlock:
		d.out[d.written] = byte(symbol)
		d.written++
	case symbol == endOfBlock:
		d.state = betweenBlocks
	default:
		return d.copyMatch(d.readValue(lengthRanges[symbol-firstLength]))
	}
	return nil
}

func (d *decoder) readValue(r valueRange) int { return int(r.base) + int(d.in.take(r.extraBits)) }

func (d *decoder) copyMatch(length int) error {
	symbol := d.distances.read(&d.in)
	if symbol >= distanceSymbols {
		return d.in.corrupt()
	}
	distance := d.readValue(distanceRanges[symbol])
	if distance > d.written || d.in.overrun() != nil {
		return d.in.corrupt()
	}
	repeatEarlier(d.out, d.written, distance, length)
	d.written += length
	return nil
}

// repeatEarlier copies a match to out[at:]. A match may overlap itself, and then repeats a pattern.
func repeatEarlier(out []byte, at, distance, length int) {
	for from, end := at-distance, at+length; at < end; {
		at += copy(out[at:end], out[from:at])
	}
}
