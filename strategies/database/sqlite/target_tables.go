package sqlite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

func (c *targetConn) Describe(ctx context.Context, name string) (*target.Table, error) {
	about, err := c.query(ctx, `SELECT l.type, wr, strict, upper(sql) LIKE '%CONFLICT%',
			EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = l.name COLLATE NOCASE)
			OR EXISTS (SELECT 1 FROM pragma_foreign_key_list(l.name))
		FROM pragma_table_list(?) l LEFT JOIN sqlite_schema s ON s.name = l.name AND s.type = 'table'`, name)
	if len(about) == 0 {
		return nil, err
	}
	kind, hasRowid, strict, onConflict, reactive := about[0][0], about[0][1] == "0", about[0][2] == "1", about[0][3] == "1", about[0][4] == "1"
	if kind != "table" {
		return nil, target.CannotRollBack(name, "a view or a virtual table")
	}
	table := &target.Table{Name: name, Numbered: hasRowid, Reactive: reactive, InsertFormat: "INSERT INTO %s (%s)"}
	if onConflict {
		// The table may have been told to replace rows or to ignore them.
		table.InsertFormat = "INSERT OR ABORT INTO %s (%s)"
	}
	if table.Key, err = target.FirstColumn(c.query(ctx, "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", name)); err != nil {
		return nil, err
	}
	rows, err := c.query(ctx, "SELECT name, type, `notnull` FROM pragma_table_info(?)", name)
	for _, row := range rows {
		c := column.Column{Name: row[0], Type: row[1], Kind: columnKind(row[1], strict), Scale: column.Unlimited, Binary: true, Zoned: true}
		isRowid := hasRowid && strings.EqualFold(c.Type, "INTEGER") && slices.Equal(table.Key, row[:1])
		// An id or a trigger may take the place of a NULL.
		c.Required = row[2] == "1" && !isRowid && !reactive
		table.Columns = append(table.Columns, c)
	}
	return table, err
}

// columnKind follows SQLite's rules for reading a declared type, in their order.
func columnKind(declared string, strict bool) column.Kind {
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
	case has("BOOL"):
		return column.LooseFlag
	case has("DATE", "TIMESTAMP"):
		return column.LooseDate
	}
	return column.Loose
}

func (c *targetConn) Tables(ctx context.Context, pattern string) ([]string, error) {
	return target.FirstColumn(c.query(ctx, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE ?", pattern))
}

func (*targetConn) HasSchema(context.Context, string) (bool, error) { return false, nil }

func (c *targetConn) Create(ctx context.Context, name string, d target.Design, withKey bool) error {
	statement := d.CreateSQL(database.SQLite, name, withKey, func(declared string, _ int) string { return cmp.Or(declared, "TEXT") })
	if withKey && len(d.Key) > 0 {
		// The rows live in the key's tree, not in a second one.
		statement += " WITHOUT ROWID"
	}
	return c.Exec(ctx, statement)
}

// AddKey copies the table in key order, as MySQL does unasked, since SQLite cannot add a key.
func (c *targetConn) AddKey(ctx context.Context, name string, d target.Design) error {
	const unkeyed = "bulkbench_unkeyed"
	if err := c.Begin(ctx); err != nil {
		return err
	}
	if err := c.Exec(ctx, target.RenameSQL(database.SQLite, name, unkeyed)); err != nil {
		return err
	}
	if err := c.Create(ctx, name, d, true); err != nil {
		return err
	}
	if err := c.Exec(ctx, "INSERT INTO "+database.SQLite.Quote(name)+" SELECT * FROM "+unkeyed+" ORDER BY "+database.SQLite.QuoteList(d.Key)); err != nil {
		return err
	}
	return c.Exec(ctx, "DROP TABLE "+unkeyed)
}

func (c *targetConn) Clear(ctx context.Context, table *target.Table) error {
	others, err := c.query(ctx, "SELECT s.name FROM sqlite_schema s, pragma_foreign_key_list(s.name) k WHERE s.type = 'table' AND s.name <> ?1 COLLATE NOCASE"+
		" AND k.`table` = ?1 COLLATE NOCASE AND on_delete IN ('CASCADE', 'SET NULL', 'SET DEFAULT')", table.Name)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		return target.Cascades(others[0][0])
	}
	quoted := database.SQLite.Quote(table.Name)
	if err := c.Exec(ctx, "DELETE FROM "+quoted); err != nil {
		return err
	}
	return target.CheckCleared(c.query(ctx, "SELECT 1 FROM "+quoted+" LIMIT 1"))
}

func (*targetConn) Stage(context.Context, string, string) error { return nil }

func (c *targetConn) Publish(ctx context.Context, filled, name string) error {
	if filled != name {
		if err := c.Exec(ctx, target.RenameSQL(database.SQLite, filled, name)); err != nil {
			return err
		}
	}
	return c.Commit(ctx)
}
