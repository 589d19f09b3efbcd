//go:build !purego

package vector

func (k Kernels) findAll(text []byte, set *ByteSet, offsets []uint32) int {
	switch k.Tier {
	case TierAVX512:
		return findAllAVX512(text, (*[16]byte)(set), offsets)
	case TierAVX2:
		return findAllAVX2(text, (*[16]byte)(set), offsets)
	}
	return findAllPortable(text, set, offsets)
}

func (k Kernels) jsonTokens(text []byte, initials *Initials, offsets []uint32) int {
	switch k.Tier {
	case TierAVX512:
		return jsonTokensAVX512(text, (*[16]byte)(initials), offsets)
	case TierAVX2:
		return jsonTokensAVX2(text, (*[16]byte)(initials), offsets)
	}
	return jsonTokensPortable(text, initials, offsets)
}
