// Package database says where a database is, and how its SQL is spelled. It
// links no driver: those are in the packages below it.
package database

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Dialect is a family of databases that speak the same SQL.
type Dialect string

// The supported dialects. MySQL covers MariaDB too.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
	MySQL    Dialect = "mysql"
)

// Dialects lists every dialect.
func Dialects() []Dialect { return []Dialect{SQLite, Postgres, MySQL} }

// Quote makes name one identifier, whatever it holds: a dot in it is no schema.
func (d Dialect) Quote(name string) string {
	// SQLite takes backticks too, and would read an unknown name in double quotes as a string.
	mark := "`"
	if d == Postgres {
		mark = `"`
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// DotAdvice says how to reach the table that a name such as sales.orders was likely meant for.
// It is empty for any other name, and on SQLite.
func (d Dialect) DotAdvice(name string) string {
	schema, table, dotted := strings.Cut(name, ".")
	if !dotted || d == SQLite {
		return ""
	}
	change := "end the URL's path with /" + schema
	if d == Postgres {
		change = "add the parameter search_path=" + schema + " to the URL"
	}
	return fmt.Sprintf("a dot is part of a table's name; for %q in %q, %s and give --table %s", table, schema, change, table)
}

// QuoteList quotes each name and joins them with commas.
func (d Dialect) QuoteList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = d.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

// Placeholder stands for the nth bound value of a statement, counting from 1.
func (d Dialect) Placeholder(n int) string {
	if d == Postgres {
		return "$" + strconv.Itoa(n)
	}
	return "?"
}

// CheckName rejects a table or column name that the database would refuse or,
// worse, shorten without a word.
func (d Dialect) CheckName(name string) error {
	switch {
	case name == "" || strings.ContainsRune(name, 0) || !utf8.ValidString(name):
		return fmt.Errorf("%q cannot name a table or column", name)
	case d == Postgres && len(name) > 63:
		return fmt.Errorf("the name %q is longer than PostgreSQL's limit of 63 bytes; shorten it", name)
	case d == MySQL && utf8.RuneCountInString(name) > 64:
		return fmt.Errorf("the name %q is longer than MySQL's limit of 64 characters; shorten it", name)
	}
	return nil
}
