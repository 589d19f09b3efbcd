package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/postgres"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
)

type postgresDriver struct{ *server }

func connectPostgres(ctx context.Context, u database.URL) (driver, syntax, error) {
	const lockID = "(('x' || $1::text)::bit(64)::bigint)"
	s, err := connectServer(ctx, u, postgres.Open)
	return postgresDriver{s}, syntax{
		begin:      "BEGIN",
		lock:       "SELECT 1 FROM pg_advisory_lock" + lockID,
		tryLock:    "SELECT pg_try_advisory_lock" + lockID + "::int",
		unlock:     "SELECT pg_advisory_unlock" + lockID + "::int",
		tablesLike: "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename LIKE $1",
		schema:     "SELECT 1 FROM pg_namespace WHERE nspname IN ($1::text, lower($1::text))",
		columnType: func(declared string, keys int) string {
			// Byte order makes the index several times cheaper to build than a language's order does.
			if declared = cmp.Or(declared, "text"); keys > 0 && isText(declared) {
				return declared + ` COLLATE "C"`
			}
			return declared
		},
		maxPlaceholders: 65535,
	}, err
}

// isText reports whether a declared type takes a collation.
func isText(declared string) bool {
	name, _, _ := strings.Cut(strings.ToLower(declared), "(")
	return slices.Contains([]string{"text", "varchar", "character varying", "char", "character"}, strings.TrimSpace(name))
}

func (postgresDriver) warnings(context.Context) error { return nil }

func (d postgresDriver) describe(ctx context.Context, name string) (*Table, error) {
	quoted := database.Postgres.Quote(name)
	// Partitions may have triggers of their own.
	about, err := d.query(ctx, `SELECT relkind IN ('r', 'p'), relhastriggers OR relhasrules OR relkind = 'p', row_security_active(c.oid),
			relkind = 'p' AND EXISTS (SELECT FROM pg_partition_tree(c.oid) JOIN pg_class part ON part.oid = relid WHERE part.relkind = 'f')
		FROM pg_class c WHERE c.oid = to_regclass($1)`, quoted)
	if len(about) == 0 {
		return nil, err
	}
	if about[0][0] != "true" || about[0][3] == "true" {
		return nil, cannotRollBack(name, "a view, a foreign table or the like")
	}
	table := &Table{Reactive: about[0][1] == "true", insert: "INSERT", beforeValues: " OVERRIDING SYSTEM VALUE"}
	if about[0][2] == "true" {
		table.NoBulk = "COPY is not allowed under row-level security"
	}
	if err := d.describeColumns(ctx, quoted, table); err != nil {
		return nil, err
	}
	key, err := d.query(ctx, `SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
		WHERE conrelid = to_regclass($1) AND contype = 'p' ORDER BY array_position(conkey, attnum)`, quoted)
	table.Key = firstOfEach(key)
	return table, err
}

func (d postgresDriver) bulk(ctx context.Context, table *Table, columns string, rows *batch.Rows) (int, int64, error) {
	var tag pgconn.CommandTag
	err := d.conn.Raw(func(conn any) (err error) {
		query := "COPY " + database.Postgres.Quote(table.Name) + " (" + columns + ") FROM STDIN"
		tag, err = conn.(*stdlib.Conn).Conn().PgConn().CopyFrom(ctx, rows.TextReader(), query)
		return err
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && d.rowFault(err) {
		// The context reads "COPY t, line 3", with the word in the server's language.
		_, place, _ := strings.Cut(refusal.Where, "COPY "+table.Name+", ")
		var word string
		var row int
		if _, scanErr := fmt.Sscanf(place, "%s %d", &word, &row); scanErr == nil && row >= 1 && row <= rows.Len() {
			err = &RowError{Line: rows.Lines[row-1], Err: err}
		}
	}
	return rows.Len(), tag.RowsAffected(), err
}

func (postgresDriver) rowFault(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	// The classes are bad data, constraints, check options, size limits and RAISE in a trigger.
	return ok && slices.Contains([]string{"22", "23", "44", "54", "P0"}, refusal.Code[:2])
}
