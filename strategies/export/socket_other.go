//go:build !linux && !darwin

package export

import "net"

func limitUnsent(*net.TCPConn) {}
