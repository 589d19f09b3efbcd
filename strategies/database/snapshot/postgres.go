package snapshot

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/postgres"
)

// A key does not bind the tables that inherit from its own, though their rows are read with it.
const postgresKey = `SELECT a.attname
FROM pg_index i
JOIN pg_class c ON c.oid = i.indrelid
CROSS JOIN unnest(i.indkey) WITH ORDINALITY k(attnum, place)
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum
WHERE c.oid = $1::regclass AND i.indisprimary AND k.place <= i.indnkeyatts
	AND NOT (c.relhassubclass AND c.relkind = 'r')
ORDER BY k.place`

// closeWait bounds the goodbye to a server that has stopped answering.
const closeWait = 3 * time.Second

type postgresConn struct {
	ctx  context.Context
	url  database.URL
	conn *pgconn.PgConn
}

// openPostgres adopts the named snapshot, if any.
func openPostgres(ctx context.Context, u database.URL, snapshot string) (Conn, error) {
	conn, err := postgres.Connect(ctx, u)
	if err != nil {
		return nil, err
	}
	c := &postgresConn{ctx, u, conn.PgConn()}
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
	if snapshot != "" {
		begin += "SET TRANSACTION SNAPSHOT '" + snapshot + "';"
	}
	if err := c.conn.Exec(ctx, begin+"SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3").Close(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *postgresConn) Share(ctx context.Context) (Conn, error) {
	result := c.conn.ExecParams(ctx, "SELECT pg_export_snapshot()", nil, nil, nil, nil).Read()
	if result.Err != nil {
		return nil, result.Err
	}
	return openPostgres(ctx, c.url, string(result.Rows[0][0]))
}

func (c *postgresConn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	if c.conn.IsBusy() {
		_ = c.conn.CancelRequest(ctx)
	}
	_ = c.conn.Close(ctx)
	// After an interrupted read, the driver cancels the query in the background.
	select {
	case <-c.conn.CleanupDone():
	case <-ctx.Done():
	}
}

func (c *postgresConn) Query(query string, args []any, emit func(*Batch) error) error {
	stmt, err := c.conn.Prepare(c.ctx, "", query, nil)
	if err != nil {
		return err
	}
	if len(stmt.Fields) == 0 {
		return ErrWrites
	}
	params := make([][]byte, len(args))
	for i, arg := range args {
		params[i] = fmt.Append([]byte{}, arg)
	}
	columns, types, formats := make([]Column, len(stmt.Fields)), make([]Type, len(stmt.Fields)), make([]int16, len(stmt.Fields))
	for i, field := range stmt.Fields {
		columns[i].Name = field.Name
		columns[i].Kind, types[i] = postgresKind(field.DataTypeOID)
		if types[i] == Binary || types[i] == Int {
			formats[i] = pgtype.BinaryFormatCode
		}
	}

	// With no row limit in the request, the server streams the result as COPY would.
	result := c.conn.ExecPrepared(c.ctx, "", params, nil, formats)
	return fill(columns, emit, func(b *Batch) (bool, error) {
		if !result.NextRow() {
			return false, c.finish(result)
		}
		for i, value := range result.Values() {
			switch t := types[i]; {
			case value == nil:
				b.addNull()
			case t == Int:
				b.addInt(int64(value[0]))
			case t == Float:
				f, err := strconv.ParseFloat(string(value), 64)
				if err != nil {
					return false, err
				}
				b.addFloat(f)
			default:
				b.addBytes(t, value)
			}
		}
		return true, nil
	})
}

// finish ends a query, and fails if it wrote or tried to.
func (c *postgresConn) finish(result *pgconn.ResultReader) error {
	if _, err := result.Close(); err != nil {
		const readOnlyTransaction = "25006"
		if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == readOnlyTransaction {
			return fmt.Errorf("%w (%s)", ErrWrites, failure.Message)
		}
		return err
	}
	// A few writes get past a read-only transaction, such as EXPLAIN ANALYZE CREATE TABLE. They give it an ID.
	id := c.conn.ExecParams(c.ctx, "SELECT 1 WHERE txid_current_if_assigned() IS NOT NULL", nil, nil, nil, nil).Read()
	if len(id.Rows) > 0 {
		return ErrWrites
	}
	return id.Err
}

// postgresKind leaves integers as digits, since digits are what they are wanted as.
func postgresKind(oid uint32) (Kind, Type) {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID:
		return Integer, Digits
	case pgtype.NumericOID:
		return Fractional, Digits
	case pgtype.Float4OID, pgtype.Float8OID:
		return Fractional, Float
	case pgtype.BoolOID:
		return Boolean, Int
	case pgtype.ByteaOID:
		return Other, Binary
	case pgtype.DateOID:
		return Date, Text
	case pgtype.TimestampOID:
		return DateTime, Text
	case pgtype.TimestamptzOID:
		return Instant, Text
	case pgtype.TimeOID, pgtype.TimetzOID:
		return Time, Text
	case pgtype.TextOID, pgtype.VarcharOID, pgtype.BPCharOID, pgtype.UUIDOID:
		return Characters, Text
	default:
		return Other, Text
	}
}
