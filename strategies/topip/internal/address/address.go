// Package address finds IP addresses in text and turns them into integers.
//
// Text is read a word or a vector at a time, so every slice of it that is passed
// in must have [Padding] bytes of capacity to spare.
package address

//go:generate go run -C ../../../internal/vector/asm ./addresses -out ../../../topip/internal/address/simd_amd64.s -stubs ../../../topip/internal/address/simd_stubs_amd64.go -pkg address

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// Padding is how far past the end of a text it may be read.
const Padding = vector.Width

// Addr is an address as a 128-bit number. IPv4 is held in its mapped form, ::ffff:a.b.c.d.
type Addr struct{ Hi, Lo uint64 }

const mapped = 0xffff

// From4 returns the IPv4 address with the given number.
func From4(number uint32) Addr { return Addr{Lo: mapped<<32 | uint64(number)} }

// Key is an address as it is counted: IPv4 takes a quarter of the room of IPv6.
type Key interface{ uint32 | Addr }

// Of returns the address that a key stands for. The compiler settles a test of the size, unlike a type switch.
func Of[K Key](key K) Addr {
	if unsafe.Sizeof(key) == 4 {
		return From4(*(*uint32)(unsafe.Pointer(&key)))
	}
	return *(*Addr)(unsafe.Pointer(&key))
}

// Is4 reports an IPv4 address, whose number is uint32(a.Lo).
func (a Addr) Is4() bool { return a.Hi == 0 && a.Lo>>32 == mapped }

// Compare orders addresses by number, IPv4 first.
func (a Addr) Compare(b Addr) int {
	switch {
	case a.Is4() && !b.Is4():
		return -1
	case !a.Is4() && b.Is4():
		return 1
	case a.Hi != b.Hi:
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// From16 returns the address with these bytes, in network order.
func From16(b [16]byte) Addr {
	return Addr{binary.BigEndian.Uint64(b[:]), binary.BigEndian.Uint64(b[8:])}
}

// As16 is the reverse of [From16].
func (a Addr) As16() (b [16]byte) {
	binary.BigEndian.PutUint64(b[:], a.Hi)
	binary.BigEndian.PutUint64(b[8:], a.Lo)
	return b
}

// AppendSized appends a byte that says 4 or 16, and then so many bytes of the address.
func (a Addr) AppendSized(dst []byte) []byte {
	if a.Is4() {
		return binary.BigEndian.AppendUint32(append(dst, 4), uint32(a.Lo))
	}
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(append(dst, 16), a.Hi), a.Lo)
}

// CutSized reads what [Addr.AppendSized] wrote at the start of data. The length is zero if that is not there.
func CutSized(data []byte) (a Addr, length int) {
	switch {
	case len(data) > 4 && data[0] == 4:
		return From4(binary.BigEndian.Uint32(data[1:])), 5
	case len(data) > 16 && data[0] == 16:
		return From16([16]byte(data[1:])), 17
	}
	return Addr{}, 0
}

// NetIP returns the address in the standard library's form.
func (a Addr) NetIP() netip.Addr { return netip.AddrFrom16(a.As16()).Unmap() }
