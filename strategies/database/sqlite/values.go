package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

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

// Bytes returns a Blob, or any other value as text in UTF-8.
func (v Value) Bytes() []byte {
	// Asking for the size first turns UTF-16 into UTF-8. Asking for a blob spares adding a final NUL.
	size := lib.Xsqlite3_value_bytes(v.tls, v.value)
	return libc.GoBytes(lib.Xsqlite3_value_blob(v.tls, v.value), int(size))
}
