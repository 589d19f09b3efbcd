package cases

// Direct I/O moves whole blocks, to or from memory that is aligned like them.
const (
	directBlock = 4 << 10
	directSize  = 2 << 20
)

// directBuffer is aligned, since Go starts an allocation of this size on a page of its own.
func directBuffer() []byte { return make([]byte, directSize) }
