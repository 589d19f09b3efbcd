package target

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	lib "modernc.org/sqlite/lib"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

type sqliteDriver struct{ conn *sqlite.Conn }

func connectSQLite(ctx context.Context, u database.URL) (driver, syntax, error) {
	conn, err := sqlite.Connect(ctx, u, sqlite.Create)
	if err != nil {
		return nil, syntax{}, err
	}
	// These last as long as the connection. The legacy renaming does not trip over a view that awaits the new table.
	for _, pragma := range []string{"foreign_keys = ON", "legacy_alter_table = ON"} {
		if err := conn.Exec("PRAGMA " + pragma); err != nil {
			conn.Close()
			return nil, syntax{}, u.ConnectError(err)
		}
	}
	return sqliteDriver{conn}, syntax{
		// Readers are waited for once, here, and not whenever the cache spills.
		begin:      "BEGIN EXCLUSIVE",
		growCache:  "PRAGMA cache_size = -49152",
		tablesLike: "SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE ?",
		columnType: func(declared string, _ int) string { return cmp.Or(declared, "TEXT") },
		// The rows live in the key's tree, not in a second one.
		keyedOptions:    " WITHOUT ROWID",
		maxPlaceholders: 32766,
	}, nil
}

func (d sqliteDriver) close() { d.conn.Close() }

func (sqliteDriver) warnings(context.Context) error { return nil }

func (d sqliteDriver) exec(ctx context.Context, query string) error {
	_, err := d.query(ctx, query)
	return err
}

func (d sqliteDriver) query(ctx context.Context, query string, args ...string) ([][]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	stmt, err := d.conn.Prepare(query)
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	for i, arg := range args {
		if err := stmt.BindText(i+1, arg); err != nil {
			return nil, err
		}
	}
	for found := [][]string(nil); ; {
		if more, err := stmt.Step(); !more {
			return found, err
		}
		row := make([]string, stmt.Columns())
		for i := range row {
			row[i] = string(stmt.Value(i).Bytes())
		}
		found = append(found, row)
	}
}

func (d sqliteDriver) prepare(_ context.Context, query string) (statement, error) {
	stmt, err := d.conn.Prepare(query)
	return sqliteStatement{d.conn, stmt}, err
}

func (d sqliteDriver) execRows(ctx context.Context, query string, rows *batch.Rows) (int64, error) {
	stmt, err := d.conn.Prepare(query)
	if err != nil {
		return 0, err
	}
	defer stmt.Close()
	return sqliteStatement{d.conn, stmt}.run(ctx, rows)
}

type sqliteStatement struct {
	conn *sqlite.Conn
	stmt *sqlite.Stmt
}

func (s sqliteStatement) run(ctx context.Context, rows *batch.Rows) (int64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	err := s.stmt.Run(rows.Text(), func(i int) (length int, present bool) {
		value, present := rows.Value(i)
		return len(value), present
	})
	return s.conn.Changes(), err
}

func (sqliteDriver) rowFault(err error) bool {
	refusal, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains([]int{lib.SQLITE_CONSTRAINT, lib.SQLITE_MISMATCH, lib.SQLITE_TOOBIG}, refusal.Code)
}

func (d sqliteDriver) describe(ctx context.Context, name string) (*Table, error) {
	about, err := d.query(ctx, `SELECT l.type, wr, strict, upper(sql) LIKE '%CONFLICT%',
			EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = l.name COLLATE NOCASE)
			OR EXISTS (SELECT 1 FROM pragma_foreign_key_list(l.name))
		FROM pragma_table_list(?) l LEFT JOIN sqlite_schema s ON s.name = l.name AND s.type = 'table'`, name)
	if len(about) == 0 {
		return nil, err
	}
	if kind := about[0][0]; kind != "table" {
		return nil, cannotRollBack(name, "a view or a virtual table")
	}
	table := &Table{Numbered: about[0][1] == "0", Reactive: about[0][4] == "1", NoBulk: "SQLite has none", insert: "INSERT"}
	if about[0][3] == "1" {
		// The table may have been told to replace rows or to ignore them.
		table.insert = "INSERT OR ABORT"
	}
	key, err := d.query(ctx, "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", name)
	if err != nil {
		return nil, err
	}
	table.Key = firstOfEach(key)
	columns, err := d.query(ctx, "SELECT name, type, `notnull` FROM pragma_table_info(?)", name)
	for _, row := range columns {
		c := column.Column{Name: row[0], Type: row[1], Kind: affinity(row[1], about[0][2] == "1"), Required: row[2] == "1", Scale: column.Unlimited, Binary: true}
		c.Generated = table.Numbered && strings.EqualFold(c.Type, "INTEGER") && slices.Equal(table.Key, row[:1])
		table.Columns = append(table.Columns, c)
	}
	return table, err
}

// affinity follows SQLite's rules for reading a declared type, in their order.
func affinity(declared string, strict bool) column.Kind {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToUpper(declared), word) })
	}
	switch {
	case has("POINT", "INTERVAL"): // They hold "INT" by accident.
		return column.Loose
	case has("INT"):
		return column.Integer
	case has("CHAR", "CLOB", "TEXT"):
		return column.Text
	case has("BLOB") || declared == "" || strict && has("ANY"):
		return column.Other
	case has("REAL", "FLOA", "DOUB"): //nolint:misspell // SQLite looks at four letters.
		return column.Float
	case has("NUM", "DEC"):
		return column.Decimal
	}
	return column.Loose
}
