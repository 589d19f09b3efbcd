package postgres

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// A key does not bind the tables that inherit from its own, though their rows are read with it.
const snapshotKey = `SELECT a.attname
FROM pg_index i
JOIN pg_class c ON c.oid = i.indrelid
CROSS JOIN unnest(i.indkey) WITH ORDINALITY k(attnum, place)
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum
WHERE c.oid = $1::regclass AND i.indisprimary AND k.place <= i.indnkeyatts
	AND NOT (c.relhassubclass AND c.relkind = 'r')
ORDER BY k.place`

const snapshotMoneyOID = 790

func (c *snapshotConn) Table(name string) (snapshot.Relation, error) {
	table, err := c.relation(database.Postgres.Quote(name))
	if err != nil {
		return table, err
	}
	rows, err := c.rows(snapshotKey, table.From)
	for _, row := range rows {
		table.Key = append(table.Key, row[0])
	}
	return table, err
}

func (c *snapshotConn) Subquery(query string) (snapshot.Relation, error) {
	return c.relation(snapshot.Enclose(query) + " AS q")
}

func (c *snapshotConn) relation(from string) (snapshot.Relation, error) {
	defer c.watch()()
	columns, err := c.describe("SELECT * FROM " + from)
	return snapshot.Relation{From: from, Columns: columns.public}, err
}

// snapshotColumns describes a result, and says how to read each of its columns.
type snapshotColumns struct {
	public   []snapshot.Column
	decoders []snapshotDecoder
}

// describe runs nothing, so it needs no right to read the columns.
func (c *snapshotConn) describe(query string) (columns snapshotColumns, err error) {
	stmt, err := c.conn.Prepare(c.ctx, "", query, nil)
	if err != nil {
		return columns, explainSnapshotError(err)
	}
	if len(stmt.Fields) == 0 {
		return columns, snapshot.ErrWrites
	}
	views := map[uint32]*pgconn.StatementDescription{}
	for i, field := range stmt.Fields {
		kind, decoder := snapshotKind(field.DataTypeOID)
		column := snapshot.Column{Name: field.Name, Kind: kind}
		switch field.DataTypeOID {
		case pgtype.NumericOID:
			column.Computed, err = c.isComputed(stmt, i, views)
		case snapshotMoneyOID:
			// A filter's value would be read as money in the server's locale.
			column.Conversion = column.SQL(database.Postgres) + "::numeric"
			decoder.moneyScale, err = c.moneyScale()
		}
		if err != nil {
			return columns, err
		}
		columns.public, columns.decoders = append(columns.public, column), append(columns.decoders, decoder)
	}
	return columns, nil
}

// isComputed follows a column through views, until it finds a table or an expression.
// It keeps the views' definitions in views, with nil for a table.
func (c *snapshotConn) isComputed(stmt *pgconn.StatementDescription, column int, views map[uint32]*pgconn.StatementDescription) (bool, error) {
	field := stmt.Fields[column]
	if field.TableOID == 0 {
		// The server names no table for a union of stored columns either, but keeps their precision.
		return field.TypeModifier < 0 || !regexp.MustCompile(`(?i)\b(union|intersect|except)\b`).MatchString(stmt.SQL), nil
	}
	view, known := views[field.TableOID]
	if !known {
		definition, err := c.rows("SELECT pg_get_viewdef(oid) FROM pg_class WHERE oid = $1 AND relkind IN ('v', 'm')", field.TableOID)
		if len(definition) > 0 {
			// This fails if the view reads a schema that the user may not use.
			err = c.try(func() (err error) {
				view, err = c.conn.Prepare(c.ctx, "", definition[0][0], nil)
				return err
			})
		}
		if views[field.TableOID] = view; err != nil {
			return false, err
		}
	}
	if view == nil {
		return false, nil
	}
	return c.isComputed(view, int(field.TableAttributeNumber)-1, views)
}

// moneyScale returns the number of decimals that lc_monetary gives money.
func (c *snapshotConn) moneyScale() (int, error) {
	rows, err := c.rows("SELECT scale(0::money::numeric)")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(rows[0][0])
}

// snapshotDecoder reads the values of one column.
type snapshotDecoder struct {
	form       snapshot.Type
	binary     bool
	moneyScale int
}

func (d *snapshotDecoder) add(b *snapshot.Batch, value []byte) error {
	switch {
	case value == nil:
		b.AddNull()
	case d.form == snapshot.Int:
		b.AddInt(int64(value[0]))
	case d.form == snapshot.Float:
		f, err := strconv.ParseFloat(string(value), 64)
		b.AddFloat(f)
		return err
	case d.form == snapshot.Digits && d.binary:
		b.AddBytes(d.form, d.money(int64(binary.BigEndian.Uint64(value))))
	default:
		b.AddBytes(d.form, value)
	}
	return nil
}

// money spells a count of the currency's smallest unit as a decimal. The server's own text follows the locale.
func (d *snapshotDecoder) money(units int64) []byte {
	width := d.moneyScale + 1
	if units < 0 {
		width++
	}
	digits := fmt.Appendf(nil, "%0*d", width, units)
	if d.moneyScale == 0 {
		return digits
	}
	return slices.Insert(digits, len(digits)-d.moneyScale, '.')
}

// snapshotKind leaves integers as digits, since digits are what they are wanted as.
func snapshotKind(oid uint32) (snapshot.Kind, snapshotDecoder) {
	text := snapshotDecoder{form: snapshot.Text}
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID:
		return snapshot.Integer, snapshotDecoder{form: snapshot.Digits}
	case pgtype.NumericOID:
		return snapshot.Fractional, snapshotDecoder{form: snapshot.Digits}
	case snapshotMoneyOID:
		return snapshot.Fractional, snapshotDecoder{form: snapshot.Digits, binary: true}
	case pgtype.Float4OID, pgtype.Float8OID:
		return snapshot.Fractional, snapshotDecoder{form: snapshot.Float}
	case pgtype.BoolOID:
		return snapshot.Boolean, snapshotDecoder{form: snapshot.Int, binary: true}
	case pgtype.ByteaOID:
		return snapshot.Other, snapshotDecoder{form: snapshot.Binary, binary: true}
	case pgtype.DateOID:
		return snapshot.Date, text
	case pgtype.TimestampOID:
		return snapshot.DateTime, text
	case pgtype.TimestamptzOID:
		return snapshot.Instant, text
	case pgtype.TimeOID, pgtype.TimetzOID:
		return snapshot.Time, text
	case pgtype.TextOID, pgtype.VarcharOID, pgtype.BPCharOID, pgtype.UUIDOID:
		return snapshot.Characters, text
	default:
		return snapshot.Other, text
	}
}
