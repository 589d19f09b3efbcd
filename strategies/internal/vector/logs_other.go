//go:build (!amd64 && !arm64) || purego

package vector

func (Kernels) findAll(text []byte, set *ByteSet, offsets []uint32) int {
	return findAllPortable(text, set, offsets)
}

func (Kernels) jsonTokens(text []byte, initials *Initials, offsets []uint32) int {
	return jsonTokensPortable(text, initials, offsets)
}
