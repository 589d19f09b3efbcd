//go:build !purego

package vector

func (k Kernels) findAll(text []byte, set *ByteSet, offsets []uint32) int {
	if k.Tier == TierNEON {
		return findAllNEON(text, set, offsets)
	}
	return findAllPortable(text, set, offsets)
}

func (Kernels) jsonTokens(text []byte, initials *Initials, offsets []uint32) int {
	return jsonTokensPortable(text, initials, offsets)
}

//go:noescape
func findAllNEON(text []byte, set *ByteSet, offsets []uint32) (count int)
