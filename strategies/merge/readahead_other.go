//go:build !linux

package merge

func (handle) readAhead(int64) {}
