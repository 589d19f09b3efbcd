//go:build !unix

package inflate

func guarded(size int) []byte { return make([]byte, size) }
