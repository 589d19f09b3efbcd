package export

import (
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// statement is a SELECT in parts. Its methods leave the original as it was.
type statement struct {
	dialect database.Dialect
	// verbatim, if set, is the whole statement.
	verbatim string

	columns, from string
	conditions    []string
	args          []any
	order         []string
	limit         string
}

// where adds a condition, which is made from the placeholders of args.
func (s statement) where(condition func(placeholders ...string) string, args ...any) statement {
	placeholders := make([]string, len(args))
	for i := range args {
		placeholders[i] = s.dialect.Placeholder(len(s.args) + i + 1)
	}
	s.conditions = append(slices.Clip(s.conditions), condition(placeholders...))
	s.args = append(slices.Clip(s.args), args...)
	return s
}

// whereSQL adds a condition that has no arguments, and may end in a comment.
func (s statement) whereSQL(condition string) statement {
	return s.where(func(...string) string { return "(" + condition + "\n)" })
}

// compare adds a condition such as "id >= ?".
func (s statement) compare(column, operator string, arg any) statement {
	return s.where(func(p ...string) string { return column + " " + operator + " " + p[0] }, arg)
}

func (s statement) String() string {
	if s.verbatim != "" {
		return s.verbatim
	}
	sql := "SELECT " + s.columns + " FROM " + s.from
	if len(s.conditions) > 0 {
		sql += " WHERE " + strings.Join(s.conditions, " AND ")
	}
	if len(s.order) > 0 {
		sql += " ORDER BY " + strings.Join(s.order, ", ")
	}
	if s.limit != "" {
		sql += " LIMIT " + s.limit
	}
	return sql
}

func (s statement) run(conn snapshot.Conn, emit emitter) error {
	return conn.Query(s.String(), s.args, emit)
}

// single runs a statement that gives one row or none.
func (s statement) single(conn snapshot.Conn) (only *snapshot.Batch, err error) {
	err = s.run(conn, func(b *snapshot.Batch) error {
		if only == nil {
			only = b
		}
		return nil
	})
	return only, err
}
