// Package database says where a database is, and how its SQL is spelled. It
// links no driver: those are in the packages below it.
package database

import (
	"fmt"
	"strconv"
	"strings"
	_ "time/tzdata" // A server's time zone must be known also where the system has no list of zones.
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/option"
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

// spelling is how a dialect writes names and URLs.
type spelling struct {
	quote string
	// numbered says that placeholders are $1, $2 and so on.
	numbered bool
	// nameBytes and nameChars limit a name, unless they are zero.
	nameBytes, nameChars int
	// socketParameter names a Unix socket in a URL, and chooseSchema says how a URL picks the schema %s.
	socketParameter, chooseSchema string
}

// SQLite takes backticks too, and would read an unknown name in double quotes as a string.
var spellings = map[Dialect]spelling{
	SQLite:   {quote: "`"},
	Postgres: {quote: `"`, numbered: true, nameBytes: 63, socketParameter: "host", chooseSchema: "add the parameter search_path=%s to the URL"},
	MySQL:    {quote: "`", nameChars: 64, socketParameter: "socket", chooseSchema: "end the URL's path with /%s"},
}

func (d Dialect) spelling() spelling { return spellings[d] }

// Quote makes name one identifier, whatever it holds: a dot in it is no schema.
func (d Dialect) Quote(name string) string {
	mark := d.spelling().quote
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// SchemaAdvice says how to reach the table that a name such as sales.orders was likely meant for.
// It reports false for any other name, and on SQLite.
func (d Dialect) SchemaAdvice(name string) (option.Message, bool) {
	schema, table, dotted := strings.Cut(name, ".")
	choose := d.spelling().chooseSchema
	return option.Messagef("a dot is part of a table's name; for %q in %q, %s and give %v",
		table, schema, fmt.Sprintf(choose, schema), option.Name("Table").To(table)), dotted && choose != ""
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
	if d.spelling().numbered {
		return "$" + strconv.Itoa(n)
	}
	return "?"
}

// CheckName rejects a table or column name that the database would refuse or,
// worse, shorten without a word.
func (d Dialect) CheckName(name string) error {
	switch s := d.spelling(); {
	case name == "" || strings.ContainsRune(name, 0) || !utf8.ValidString(name):
		return fmt.Errorf("%q cannot name a table or column", name)
	case s.nameBytes > 0 && len(name) > s.nameBytes:
		return fmt.Errorf("the name %q is longer than the database's limit of %d bytes; shorten it", name, s.nameBytes)
	case s.nameChars > 0 && utf8.RuneCountInString(name) > s.nameChars:
		return fmt.Errorf("the name %q is longer than the database's limit of %d characters; shorten it", name, s.nameChars)
	}
	return nil
}
