// parse=netip: hand each field to the standard library. It is the definition of
// an address. It takes a branch for each character, and the length of an octet
// cannot be predicted.

package address

import (
	"net/netip"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// NetIP returns the parser that uses net/netip.
func NetIP() Parser { return Parser{vector.Portable(), noQuads, parseNetIP} }

func noQuads(_ []byte, _, _, others []uint32) (found int) {
	for i := range others {
		others[i] = uint32(i)
	}
	return 0
}

func parseNetIP(text []byte) (Addr, bool) {
	// A copy would escape to the heap by way of the error, which is dropped here.
	addr, err := netip.ParseAddr(unsafe.String(unsafe.SliceData(text), len(text)))
	return From16(addr.As16()), err == nil
}
