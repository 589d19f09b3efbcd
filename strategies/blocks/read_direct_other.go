//go:build !linux

package blocks

const directUnavailable = "needs Linux"

func openDirect(*Input, int) (_ Chunker, ok bool) { return nil, false }

func mostlyUncached(*Input) bool { return false }
