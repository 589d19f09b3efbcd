package sqlite

import (
	"syscall"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Error is a failure that SQLite reports.
type Error struct {
	// Code is the primary result code, such as SQLITE_CONSTRAINT.
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// check turns a result code into an error, with the cause that SQLite's own words leave out.
func (c *Conn) check(code int32) error {
	if code == lib.SQLITE_OK {
		return nil
	}
	e := &Error{Code: int(code & 0xff), Message: libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db))}
	switch errno := syscall.Errno(lib.Xsqlite3_system_errno(c.tls, c.db)); {
	case lib.Xsqlite3_extended_errcode(c.tls, c.db) == lib.SQLITE_READONLY_DIRECTORY:
		e.Message = "SQLite may not create its journal in the file's folder"
	case e.Code == lib.SQLITE_FULL:
		e.Message += " (the file's own or, for a large sort, that of $TMPDIR)"
	case errno != 0 && (e.Code == lib.SQLITE_CANTOPEN || e.Code == lib.SQLITE_IOERR):
		e.Message += ": " + errno.Error()
	}
	return e
}
