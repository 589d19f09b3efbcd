package export

import (
	"errors"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// MySQL spells a TIMESTAMP in the session's zone, where an hour of each year may come twice. Moving
// the session to UTC would also move NOW() and the user's literals, and so select other rows.
// The session therefore keeps its zone, and each such column is converted where it is selected.

var errLocalTimestamp = errors.New("the query's TIMESTAMP columns cannot be converted to UTC; give its columns distinct names")

// spellsLocalTimes reports whether columns of kind Instant need converting.
func spellsLocalTimes(conn snapshot.Conn, dialect database.Dialect) (bool, error) {
	if dialect != database.MySQL {
		return false, nil
	}
	result, err := statement{verbatim: "SELECT IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)"}.single(conn)
	if err != nil {
		return false, err
	}
	zone := firstValue(result)
	return zone != "UTC" && zone != "+00:00", nil
}

func (r *reader) needsConverting(columns ...snapshot.Column) bool {
	return r.localTimes && slices.ContainsFunc(columns, func(c snapshot.Column) bool { return c.Kind == snapshot.Instant })
}

// expression returns the SQL for a column's value.
func (r *reader) expression(column snapshot.Column) string {
	name := r.all.dialect.Quote(column.Name)
	if !r.needsConverting(column) {
		return name
	}
	seconds := "UNIX_TIMESTAMP(" + name + ")" // as stored, and not above 0 for 0000-00-00
	return "IF(" + seconds + " > 0, CAST('1970-01-01' AS DATETIME) + INTERVAL " + seconds + " SECOND, " + name + ")"
}

// relabel gives converted columns their own names and kinds again, and lets no others through.
func (r *reader) relabel(emit emitter) emitter {
	return func(b *snapshot.Batch) error {
		if r.needsConverting(b.Columns...) {
			return errLocalTimestamp
		}
		if r.needsConverting(r.selected...) {
			b.Columns = r.selected
		}
		return emit(b)
	}
}
