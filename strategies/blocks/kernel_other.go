//go:build !linux

package blocks

import "os"

func dropBehind([]byte, int, int, int) {}

func widenPipe(*os.File) {}
