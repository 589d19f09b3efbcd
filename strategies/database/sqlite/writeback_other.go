//go:build !linux

package sqlite

func (*Conn) startWriteback() {}
