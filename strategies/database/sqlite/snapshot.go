package sqlite

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

type snapshotConn struct{ *Conn }

func (c snapshotConn) Table(name string) (snapshot.Relation, error) {
	table, err := c.relation(database.SQLite.Quote(name))
	if err != nil {
		return table, err
	}
	// With about this many columns, a row's header spills from its page. SQLite then fetches the
	// header anew for each column, unless a condition has looked at the last.
	const wideRow = 200
	if n := len(table.Columns); n > wideRow {
		table.FullRowHint = "typeof(" + table.Columns[n-1].SQL(database.SQLite) + ") IS NOT NULL"
	}
	err = c.Query("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", []any{name}, func(b *snapshot.Batch) error {
		for _, v := range b.Values {
			table.Key = append(table.Key, string(b.Bytes(v)))
		}
		return nil
	})
	return table, err
}

func (c snapshotConn) Subquery(query string) (snapshot.Relation, error) {
	return c.relation(snapshot.Enclose(query) + " AS q")
}

func (c snapshotConn) relation(from string) (snapshot.Relation, error) {
	stmt, err := c.Prepare("SELECT * FROM " + from)
	if err != nil {
		return snapshot.Relation{}, err
	}
	defer stmt.Close()
	return snapshot.Relation{From: from, Columns: snapshotColumns(stmt)}, nil
}

func (c snapshotConn) Compare(column snapshot.Column, operator string, placeholders ...string) string {
	value := column.SQL(database.SQLite)
	// SQLite would compare the spellings, and one moment has several.
	if column.Kind.Temporal() && operator != "LIKE" {
		value = snapshotJulianDay(value)
		for i, p := range placeholders {
			placeholders[i] = "julianday(" + p + ")"
		}
	}
	return snapshot.Condition(value, operator, placeholders)
}

// snapshotJulianDay returns SQL for the Julian day of a column, in any form that counts as a date.
// SQLite itself reads no offset such as +0800 or +08, so one gets a colon and minutes.
func snapshotJulianDay(name string) string {
	offset := "ltrim(substr(" + name + ", 20), '.0123456789 ')"
	return fmt.Sprintf(`CASE
	WHEN typeof(%[1]s) = 'text' THEN coalesce(julianday(%[1]s), julianday(
		substr(%[1]s, 1, length(%[1]s) - length(%[2]s) + 3) || ':' || substr(substr(%[2]s, 4) || '00', 1, 2)))
	WHEN %[1]s >= %[3]f AND %[1]s < %[4]f THEN julianday(%[1]s)
	WHEN %[1]s >= %[5]d AND %[1]s < %[6]d AND (abs(%[1]s) >= %[7]d OR %[1]s <> 0 AND mod(%[1]s, 86400) = 0)
		THEN julianday(%[1]s, 'unixepoch') END`,
		name, offset, snapshot.FirstJulianDay, snapshot.EndJulianDay,
		int64(snapshot.FirstUnixSecond), int64(snapshot.EndUnixSecond), snapshot.SmallestUnixSecond)
}

func (c snapshotConn) Query(query string, args []any, emit func(*snapshot.Batch) error) error {
	stmt, err := c.Prepare(query)
	if err != nil {
		return err
	}
	defer stmt.Close()
	if !stmt.ReadOnly() || stmt.Columns() == 0 {
		return snapshot.ErrWrites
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
	columns := snapshotColumns(stmt)
	err = snapshot.Fill(columns, emit, func(b *snapshot.Batch) (bool, error) {
		if more, err := stmt.Step(); !more {
			return false, err
		}
		for i := range columns {
			switch v := stmt.Value(i); v.Type() {
			case Integer:
				b.AddInt(v.Int())
			case Float:
				b.AddFloat(v.Float())
			case Text:
				b.AddBytes(snapshot.Text, v.Bytes())
			case Blob:
				b.AddBytes(snapshot.Binary, v.Bytes())
			default:
				b.AddNull()
			}
		}
		return true, nil
	})
	if err != nil {
		return err
	}
	return c.CheckWhole()
}

func snapshotColumns(stmt *Stmt) []snapshot.Column {
	columns := make([]snapshot.Column, stmt.Columns())
	for i := range columns {
		declared := strings.ToUpper(stmt.DeclaredType(i))
		columns[i] = snapshot.Column{Name: stmt.ColumnName(i), Kind: snapshotKind(declared), Loose: true}
		if _, scale, ok := strings.Cut(declared, ","); ok && columns[i].Kind == snapshot.Fractional {
			columns[i].Scale, _ = strconv.Atoi(strings.Trim(scale, " )"))
		}
	}
	return columns
}

// snapshotKind reads a declared type as SQLite does, by the words in it.
func snapshotKind(declared string) snapshot.Kind {
	for _, rule := range []struct {
		word string
		kind snapshot.Kind
	}{
		{"TIMESTAMP", snapshot.DateTime}, {"DATETIME", snapshot.DateTime}, {"DATE", snapshot.Date}, {"TIME", snapshot.Time}, {"BOOL", snapshot.Boolean},
		{"INT", snapshot.Integer}, {"CHAR", snapshot.Characters}, {"TEXT", snapshot.Characters}, {"CLOB", snapshot.Characters},
		{"REAL", snapshot.Fractional}, {"FLOAT", snapshot.Fractional}, {"DOUBLE", snapshot.Fractional}, {"DEC", snapshot.Fractional}, {"NUM", snapshot.Fractional},
	} {
		if strings.Contains(declared, rule.word) {
			return rule.kind
		}
	}
	return snapshot.Other
}
