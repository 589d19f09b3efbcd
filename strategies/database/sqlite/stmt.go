package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Stmt is a prepared statement. Parameters count from 1 and columns from 0, as in SQLite.
type Stmt struct {
	conn *Conn
	tls  *libc.TLS
	stmt uintptr
}

// Type is the storage class of a value.
type Type int32

// The storage classes.
const (
	Integer Type = lib.SQLITE_INTEGER
	Float   Type = lib.SQLITE_FLOAT
	Text    Type = lib.SQLITE_TEXT
	Blob    Type = lib.SQLITE_BLOB
	Null    Type = lib.SQLITE_NULL
)

// Close frees the statement. It must not come after its connection's Close.
func (s *Stmt) Close() { lib.Xsqlite3_finalize(s.tls, s.stmt) }

// Step moves to the next row. When there is none, the statement is ready to run again.
func (s *Stmt) Step() (row bool, err error) {
	code := lib.Xsqlite3_step(s.tls, s.stmt)
	if code == lib.SQLITE_ROW {
		return true, nil
	}
	if code != lib.SQLITE_DONE {
		err = s.conn.check(code)
	}
	lib.Xsqlite3_reset(s.tls, s.stmt)
	return false, err
}

// BindText binds a copy of text.
func (s *Stmt) BindText(parameter int, text string) error {
	copied, err := libc.CString(text)
	if err != nil {
		return err
	}
	defer libc.Xfree(s.tls, copied)
	const transient = ^uintptr(0)
	return s.conn.check(lib.Xsqlite3_bind_text(s.tls, s.stmt, int32(parameter), copied, int32(len(text)), transient))
}

// Columns returns how many columns each row has.
func (s *Stmt) Columns() int { return int(lib.Xsqlite3_column_count(s.tls, s.stmt)) }

// Type returns the storage class of a column in the current row.
func (s *Stmt) Type(column int) Type {
	return Type(lib.Xsqlite3_column_type(s.tls, s.stmt, int32(column)))
}

// Bytes returns a column as text or a blob. It is valid until the next Step.
func (s *Stmt) Bytes(column int) []byte {
	var data uintptr
	if s.Type(column) == Blob {
		data = lib.Xsqlite3_column_blob(s.tls, s.stmt, int32(column))
	} else {
		data = lib.Xsqlite3_column_text(s.tls, s.stmt, int32(column))
	}
	return libc.GoBytes(data, int(lib.Xsqlite3_column_bytes(s.tls, s.stmt, int32(column))))
}
