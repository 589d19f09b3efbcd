//go:build !linux

package outfile

// Reserve is a hint that only Linux takes.
func (*File) Reserve(_, _ int64) {}

// StartWriteback is a hint that only Linux takes.
func (*File) StartWriteback(_, _ int64) {}
