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

// ReadOnly reports whether the statement leaves the database as it is.
func (s *Stmt) ReadOnly() bool { return lib.Xsqlite3_stmt_readonly(s.tls, s.stmt) != 0 }

// Parameters returns how many values the statement takes.
func (s *Stmt) Parameters() int { return int(lib.Xsqlite3_bind_parameter_count(s.tls, s.stmt)) }

// ColumnName returns the name of a result column.
func (s *Stmt) ColumnName(column int) string {
	return libc.GoString(lib.Xsqlite3_column_name(s.tls, s.stmt, int32(column)))
}

// DeclaredType returns a result column's type as its table spells it, or "" for an expression.
func (s *Stmt) DeclaredType(column int) string {
	return libc.GoString(lib.Xsqlite3_column_decltype(s.tls, s.stmt, int32(column)))
}

// BindInt binds an integer.
func (s *Stmt) BindInt(parameter int, n int64) error {
	return s.conn.check(lib.Xsqlite3_bind_int64(s.tls, s.stmt, int32(parameter), n))
}
