package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	lib "modernc.org/sqlite/lib"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
)

const sqliteKey = "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk"

type sqliteConn struct{ *sqlite.Conn }

func openSQLite(ctx context.Context, u database.URL) (Conn, error) {
	conn, err := beginSQLite(ctx, u, sqlite.ReadOnly)
	if refusal, ok := errors.AsType[*sqlite.Error](err); ok && (refusal.Code == lib.SQLITE_READONLY || refusal.Code == lib.SQLITE_CANTOPEN) {
		return openUnlocked(ctx, u, err)
	}
	return conn, err
}

func beginSQLite(ctx context.Context, u database.URL, mode sqlite.Mode) (Conn, error) {
	conn, err := sqlite.Connect(ctx, u, mode)
	if err != nil {
		return nil, err
	}
	// SQLite looks at the file only when it first reads.
	if err := cmp.Or(conn.Exec("BEGIN"), conn.Exec("PRAGMA schema_version")); err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot read %s: %w", u, err)
	}
	return sqliteConn{conn}, nil
}

func (c sqliteConn) Query(query string, args []any, emit func(*Batch) error) error {
	stmt, err := c.Prepare(query)
	if err != nil {
		return err
	}
	defer stmt.Close()
	if !stmt.ReadOnly() || stmt.Columns() == 0 {
		return ErrWrites
	}
	if stmt.Parameters() != len(args) { // SQLite would take it for NULL
		return errors.New("the SQL has a placeholder, such as ? or :name, and nothing to put in it; write the value out")
	}
	for i, arg := range args {
		if n, ok := arg.(int64); ok {
			err = stmt.BindInt(i+1, n)
		} else {
			err = stmt.BindText(i+1, arg.(string))
		}
		if err != nil {
			return err
		}
	}
	columns := make([]Column, stmt.Columns())
	for i := range columns {
		columns[i] = Column{stmt.ColumnName(i), sqliteKind(stmt.DeclaredType(i))}
	}
	err = fill(columns, emit, func(b *Batch) (bool, error) {
		if more, err := stmt.Step(); !more {
			return false, err
		}
		for i := range columns {
			switch v := stmt.Value(i); v.Type() {
			case sqlite.Integer:
				b.addInt(v.Int())
			case sqlite.Float:
				b.addFloat(v.Float())
			case sqlite.Text:
				b.addBytes(Text, v.Bytes())
			case sqlite.Blob:
				b.addBytes(Binary, v.Bytes())
			default:
				b.addNull()
			}
		}
		return true, nil
	})
	if err != nil {
		return err
	}
	return c.CheckWhole()
}

// sqliteKind reads a declared type as SQLite does, by the words in it.
func sqliteKind(declared string) Kind {
	for _, rule := range []struct {
		word string
		kind Kind
	}{
		{"TIMESTAMP", DateTime}, {"DATETIME", DateTime}, {"DATE", Date}, {"TIME", Time}, {"BOOL", Boolean},
		{"INT", Integer}, {"CHAR", Characters}, {"TEXT", Characters}, {"CLOB", Characters},
		{"REAL", Fractional}, {"FLOAT", Fractional}, {"DOUBLE", Fractional}, {"DEC", Fractional}, {"NUM", Fractional},
	} {
		if strings.Contains(strings.ToUpper(declared), rule.word) {
			return rule.kind
		}
	}
	return Other
}
