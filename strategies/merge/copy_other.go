//go:build !linux

package merge

const needsLinux = "needs Linux"

// These are never picked, since they are marked unavailable.
var (
	sendfile, copyFileRange kernelCall
	copyDirect              method
)
