//go:build !purego

package address

import "math/bits"

const longestIPv6 = len("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")

// parseBareSIMD is [parseBare] that converts all the groups of an IPv6 address at once.
// Its form is checked on masks of its digits and colons, where a loop would branch at each.
func parseBareSIMD(text []byte) (Addr, bool) {
	if len(text) < len("::") || len(text) > longestIPv6 {
		return parseBare(text)
	}
	hi, lo, digits, colons := groupsAVX2((*[Padding]byte)(text[:Padding]))
	end := uint64(1) << len(text)
	if (digits|colons)&(end-1)|digits&end != end-1 { // There are dots or a zone, or it is no address.
		return parseBare(text)
	}
	digits, colons = digits&(end-1), colons&(end-1)
	starts, gaps := digits&^(digits<<1), colons&(colons>>1)
	count := bits.OnesCount64(starts)
	tooLong := digits & (digits >> 1) & (digits >> 2) & (digits >> 3) & (digits >> 4)
	loneAtEdge := colons &^ (gaps | gaps<<1) & (1 | end>>1)
	switch {
	case tooLong|loneAtEdge|gaps&(gaps-1) != 0:
		return Addr{}, false
	case gaps == 0:
		return Addr{hi, lo}, count == 8
	}
	// The groups after the gap move to the end.
	moved := Addr{hi, lo}.shifted(8 - count)
	tail := Addr{^uint64(0), ^uint64(0)}.shifted(bits.OnesCount64(starts & (gaps - 1)))
	kept := tail.shifted(8 - count)
	return Addr{hi&^tail.Hi | moved.Hi&kept.Hi, lo&^tail.Lo | moved.Lo&kept.Lo}, count < 8
}

// shifted moves the groups to the right.
func (a Addr) shifted(groups int) Addr {
	n := uint(16 * groups)
	return Addr{a.Hi >> n, a.Lo>>n | a.Hi<<(64-n) | a.Hi>>(n-64)}
}
