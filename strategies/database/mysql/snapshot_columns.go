package mysql

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

const (
	snapshotKey = `SELECT column_name FROM information_schema.statistics
WHERE table_schema = DATABASE() AND table_name = ? AND index_name = 'PRIMARY' ORDER BY seq_in_index`
	// Unlike SELECT *, this has the invisible columns, and suits a user who may read only some.
	snapshotReadable = `SELECT column_name, extra LIKE '%INVISIBLE%' FROM information_schema.columns
WHERE table_schema = DATABASE() AND table_name = ? AND privileges LIKE '%select%' ORDER BY ordinal_position`
)

func (c *snapshotConn) Table(name string) (snapshot.Relation, error) {
	table := snapshot.Relation{From: database.MySQL.Quote(name)}
	// This takes the table's lock, so that what follows stays true.
	if _, err := c.describe("1", table.From, table.From); err != nil {
		return table, err
	}
	readable, err := c.rows(snapshotReadable, name)
	if err != nil {
		return table, err
	}
	list := "*"
	if len(readable) > 0 {
		list = database.MySQL.QuoteList(snapshotFirstColumn(readable))
	}
	columns, err := c.describe(list, table.From, table.From)
	if err != nil {
		return table, err
	}
	table.Columns = columns.public
	for i, row := range readable {
		table.Columns[i].Invisible = row[1] == "1"
	}
	key, err := c.rows(snapshotKey, name)
	table.Key = snapshotFirstColumn(key)
	return table, err
}

func snapshotFirstColumn(rows [][]string) (values []string) {
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values
}

func (c *snapshotConn) Subquery(query string) (snapshot.Relation, error) { return c.subquery(query) }

func (c *snapshotConn) subquery(query string, args ...any) (_ snapshot.Relation, err error) {
	enclosed := snapshot.Enclose(query)
	// MariaDB ignores the order of a subquery that has no limit, and refuses one that has two.
	for _, from := range []string{strings.TrimSuffix(enclosed, ")") + "LIMIT 18446744073709551615) AS q", enclosed + " AS q"} {
		var columns snapshotColumns
		if columns, err = c.describe("*", from, snapshotQueryTables, args...); err == nil {
			return snapshot.Relation{From: from, Columns: columns.public}, nil
		}
	}
	return snapshot.Relation{}, err
}

// snapshotColumns describes a result.
type snapshotColumns struct {
	public []snapshot.Column
	// forms says what each column's bytes are.
	forms []snapshot.Type
	// wide holds "precision,scale" for each decimal that may be too long for a spreadsheet's number,
	// and stored those of the tables' own columns.
	wide   map[int]string
	stored []string
}

// describe selects no rows. While it waits for a lock, it says that the lock is on locked.
func (c *snapshotConn) describe(list, from, locked string, args ...any) (snapshotColumns, error) {
	defer c.watch(locked)()
	rows, finish, err := c.start("SELECT "+list+" FROM "+from+" LIMIT 0", true, args)
	if err != nil {
		return snapshotColumns{}, err
	}
	columns := c.columnsOf(rows)
	if err = finish(); err == nil && len(columns.wide) > 0 {
		columns.stored, err = c.storedDecimals(from)
		columns.markComputed(columns.stored)
	}
	return columns, err
}

// storedDecimals lists the types of the decimal columns in the tables that a statement could name.
func (c *snapshotConn) storedDecimals(statement string) ([]string, error) {
	const nearby = "(table_schema = DATABASE() OR INSTR(?, table_schema))"
	rows, err := c.rows(`SELECT DISTINCT CONCAT(numeric_precision, ',', numeric_scale) FROM information_schema.columns
WHERE data_type = 'decimal' AND `+nearby+` AND (table_schema, table_name) NOT IN (
	SELECT table_schema, table_name FROM information_schema.views WHERE `+nearby+`)`, statement, statement)
	return snapshotFirstColumn(rows), err
}

// markComputed goes by the type, since the driver does not say where a column comes from.
// Arithmetic gives a decimal another precision than its operands have.
func (columns snapshotColumns) markComputed(stored []string) {
	for i, declared := range columns.wide {
		columns.public[i].Computed = !slices.Contains(stored, declared)
	}
}

func (c *snapshotConn) columnsOf(rows driver.Rows) snapshotColumns {
	// The driver tells BOOLEAN from TINYINT only under an option that would also turn a stored 5 into true.
	_ = c.config.Apply(mysqldriver.TinyInt1IsBool(true))
	defer func() { _ = c.config.Apply(mysqldriver.TinyInt1IsBool(false)) }()
	columns := snapshotColumns{wide: map[int]string{}}
	for i, name := range rows.Columns() {
		typeName := rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
		kind, form := snapshotKind(typeName)
		column := snapshot.Column{Name: name, Kind: kind}
		if kind == snapshot.Instant && c.localTimes {
			column.Conversion = snapshotInUTC(database.MySQL.Quote(name))
		}
		precision, scale, _ := rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i)
		if typeName == "DECIMAL" && precision > 15 && scale > 0 {
			columns.wide[i] = fmt.Sprintf("%d,%d", precision, scale)
		}
		columns.public, columns.forms = append(columns.public, column), append(columns.forms, form)
	}
	return columns
}

// snapshotInUTC converts a TIMESTAMP, which the server spells in the session's zone, where an hour
// of each year may come twice. Moving the session to UTC would also move NOW() and the user's
// literals, and so select other rows.
func snapshotInUTC(column string) string {
	seconds := "UNIX_TIMESTAMP(" + column + ")" // as stored, and not above 0 for 0000-00-00
	return "IF(" + seconds + " > 0, CAST('1970-01-01' AS DATETIME) + INTERVAL " + seconds + " SECOND, " + column + ")"
}

// addSnapshotValue takes bytes to be of type t.
func addSnapshotValue(b *snapshot.Batch, t snapshot.Type, value driver.Value) {
	switch value := value.(type) {
	case []byte:
		if t == snapshot.Int { // a BIT field
			t, value = snapshot.Digits, new(big.Int).SetBytes(value).Append(nil, 10)
		}
		b.AddBytes(t, value)
	case int64:
		b.AddInt(value)
	case float64:
		b.AddFloat(value)
	case float32:
		// Widened as it is, 0.1 would become 0.10000000149.
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', -1, 32), 64)
		b.AddFloat(f)
	default:
		b.AddNull()
	}
}

func snapshotKind(name string) (snapshot.Kind, snapshot.Type) {
	switch name {
	case "BOOLEAN":
		return snapshot.Boolean, snapshot.Int
	case "BIT":
		return snapshot.Other, snapshot.Int
	case "DECIMAL", "FLOAT", "DOUBLE":
		return snapshot.Fractional, snapshot.Digits
	case "DATE":
		return snapshot.Date, snapshot.Text
	case "DATETIME":
		return snapshot.DateTime, snapshot.Text
	case "TIMESTAMP":
		return snapshot.Instant, snapshot.Text
	case "TIME":
		return snapshot.Time, snapshot.Text
	case "ENUM", "SET", "JSON": // these sort in one order and compare in another
		return snapshot.Other, snapshot.Text
	}
	switch {
	case strings.HasSuffix(name, "INT"), name == "YEAR":
		return snapshot.Integer, snapshot.Digits
	case strings.HasSuffix(name, "CHAR"), strings.HasSuffix(name, "TEXT"):
		return snapshot.Characters, snapshot.Text
	default:
		return snapshot.Other, snapshot.Binary
	}
}
