package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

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

// Value is a column of the current row, valid until the next Step. Looking the column up once
// is quicker than asking the statement for its type, address and size in turn.
type Value struct {
	tls   *libc.TLS
	value uintptr
}

// Value returns a column of the current row.
func (s *Stmt) Value(column int) Value {
	return Value{s.tls, lib.Xsqlite3_column_value(s.tls, s.stmt, int32(column))}
}

// Type returns the storage class.
func (v Value) Type() Type { return Type(lib.Xsqlite3_value_type(v.tls, v.value)) }

// Int returns an Integer.
func (v Value) Int() int64 { return lib.Xsqlite3_value_int64(v.tls, v.value) }

// Float returns a Float.
func (v Value) Float() float64 { return lib.Xsqlite3_value_double(v.tls, v.value) }

// Bytes returns a Blob, or Text in UTF-8.
func (v Value) Bytes() []byte {
	// Asking for the size first turns UTF-16 into UTF-8. Asking for a blob spares adding a final NUL.
	size := lib.Xsqlite3_value_bytes(v.tls, v.value)
	return libc.GoBytes(lib.Xsqlite3_value_blob(v.tls, v.value), int(size))
}
