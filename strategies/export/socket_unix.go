//go:build linux || darwin

package export

import (
	"net"

	"golang.org/x/sys/unix"
)

// limitUnsent has a write wait while much is still unsent, and go on as soon as little is.
func limitUnsent(conn *net.TCPConn) {
	const unsent = 64 << 10
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, unsent) })
	}
}
