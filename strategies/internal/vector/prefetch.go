package vector

import (
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// CacheSize is about how much of a table stays in a core's own cache while text streams through it.
const CacheSize = 512 << 10

// Prefetch starts to load table[index>>shift] for each index, so that the cache misses of a later loop overlap.
// An index may be out of range.
func Prefetch[T any](table []T, indexes []uint32, shift uint) {
	prefetchEach(slab.Bytes(table), int(unsafe.Sizeof(*new(T))), indexes, shift)
}
