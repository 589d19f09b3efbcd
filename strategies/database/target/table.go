package target

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/column"
)

// Table describes a table to load into.
type Table struct {
	Name    string
	Columns []column.Column
	// Key names the columns of the primary key.
	Key []string
	// Reactive says that triggers, rules or foreign keys act on each row, or may.
	Reactive bool
	// Numbered says that the database gives the rows ids in the order in which they come.
	Numbered bool

	// NoBulk says why the bulk path is closed to this table, if it is.
	NoBulk string
	// BulkNamesRows says that the bulk path's refusals name their row.
	BulkNamesRows bool
	// BulkRows, if set, says how many of n rows the next bulk statement should take.
	BulkRows func(n int) int

	// InsertFormat is an INSERT up to its VALUES, with a %s for the table and one for the columns.
	InsertFormat string
	// NeverWarns says that no INSERT into the table can raise a warning that matters.
	NeverWarns bool
	// AllUTF8 says that every column reads UTF-8 rightly without being told that it is that.
	AllUTF8 bool
}

// InsertSQL returns an INSERT of so many rows, with a placeholder for each value.
func (t *Table) InsertSQL(dialect database.Dialect, columns []string, rows int) string {
	var sql strings.Builder
	fmt.Fprintf(&sql, t.InsertFormat+" VALUES (", dialect.Quote(t.Name), dialect.QuoteList(columns))
	for i := range rows * len(columns) {
		if i > 0 && i%len(columns) == 0 {
			sql.WriteString("),(")
		} else if i > 0 {
			sql.WriteByte(',')
		}
		sql.WriteString(dialect.Placeholder(i + 1))
	}
	return sql.String() + ")"
}

// Design is the shape of a table to create.
type Design struct {
	Columns []string
	// Types holds SQL for each column, or "" for text.
	Types []string
	Key   []string
}

// CreateSQL returns the CREATE TABLE statement, without options. The function sqlType
// completes a declared type, given the number of key columns if this is one of them, or else zero.
func (d Design) CreateSQL(dialect database.Dialect, name string, withKey bool, sqlType func(declared string, keys int) string) string {
	parts := make([]string, len(d.Columns))
	for i, column := range d.Columns {
		if slices.Contains(d.Key, column) {
			parts[i] = dialect.Quote(column) + " " + sqlType(d.Types[i], len(d.Key)) + " NOT NULL"
		} else {
			parts[i] = dialect.Quote(column) + " " + sqlType(d.Types[i], 0)
		}
	}
	if withKey && len(d.Key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+dialect.QuoteList(d.Key)+")")
	}
	return "CREATE TABLE " + dialect.Quote(name) + " (" + strings.Join(parts, ", ") + ")"
}

// AddKeySQL returns the standard's statement for adding the primary key.
func (d Design) AddKeySQL(dialect database.Dialect, name string) string {
	return "ALTER TABLE " + dialect.Quote(name) + " ADD PRIMARY KEY (" + dialect.QuoteList(d.Key) + ")"
}

// RenameSQL returns the statement that renames a table.
func RenameSQL(dialect database.Dialect, from, to string) string {
	return "ALTER TABLE " + dialect.Quote(from) + " RENAME TO " + dialect.Quote(to)
}

// Collatable reports whether a declared type takes a collation.
func Collatable(declared string) bool {
	name, _, _ := strings.Cut(strings.ToLower(declared), "(")
	return slices.Contains([]string{"text", "varchar", "character varying", "char", "character"}, strings.TrimSpace(name))
}

// CannotRollBack is the error of [Catalog.Describe] for a table that is what is said, such as "a view".
func CannotRollBack(name, what string) error {
	return fmt.Errorf("%q is %s, so a failed load could not be undone; load into an ordinary table with transactions", name, what)
}

// Cascades is the error of [Catalog.Clear] for a table whose deletions would reach another.
func Cascades(other string) error {
	return fmt.Errorf("deleting them would delete or change rows of %q, through its foreign key; load a new table, and update this one from that", other)
}

// CheckCleared takes what a query found in a table whose rows were just deleted.
func CheckCleared(left [][]string, err error) error {
	if len(left) > 0 {
		return errors.New("a trigger or rule keeps rows from being deleted")
	}
	return err
}

// FirstColumn returns the first value of each row that a query gave.
func FirstColumn(rows [][]string, err error) ([]string, error) {
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = row[0]
	}
	return values, err
}
