package sqlite

import (
	"errors"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Run binds every parameter and runs a statement that returns no rows. The
// values lie end to end in text, and value gives the length of each, counting
// from 0, or false for NULL. They are copied once, all together.
func (s *Stmt) Run(text []byte, value func(i int) (length int, present bool)) error {
	// SQLite may only be shown its own kind of memory. The extra byte gives an empty string an address.
	if c := s.conn; c.boundSize <= len(text) {
		libc.Xfree(s.tls, c.bound)
		if c.bound, c.boundSize = libc.Xmalloc(s.tls, libc.Tsize_t(len(text)+1)), len(text)+1; c.bound == 0 {
			c.boundSize = 0
			return errors.New("out of memory")
		}
	}
	at := s.conn.bound
	copy(libc.GoBytes(at, len(text)), text)
	for i := range lib.Xsqlite3_bind_parameter_count(s.tls, s.stmt) {
		length, present := value(int(i))
		address := at
		if !present {
			address = 0
		}
		if code := lib.Xsqlite3_bind_text(s.tls, s.stmt, i+1, address, int32(length), lib.SQLITE_STATIC); code != lib.SQLITE_OK {
			return s.conn.check(code)
		}
		at += uintptr(length)
	}
	_, err := s.Step()
	return err
}
