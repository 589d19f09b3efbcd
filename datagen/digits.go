package datagen

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// appendNatural appends n, which is not negative, in decimal. Rows of market data are
// mostly numbers, and with strconv alone they take twice as long to make.
func appendNatural(buf []byte, n int) []byte {
	if n >= 1e8 {
		return strconv.AppendInt(buf, int64(n), 10)
	}
	// Split into halves, pairs and single digits, in lanes of one word, the first digit lowest.
	x := uint64(n)/10000 | uint64(n)%10000<<32
	high := x * 10486 >> 20 & 0x0000007f_0000007f
	x = high | (x-100*high)<<16
	high = x * 103 >> 10 & 0x000f_000f_000f_000f
	x = high | (x-10*high)<<8
	zeros := bits.TrailingZeros64(x|1<<56) / 8
	buf = binary.LittleEndian.AppendUint64(buf, (x|0x30303030_30303030)>>(8*zeros))
	return buf[:len(buf)-zeros]
}
