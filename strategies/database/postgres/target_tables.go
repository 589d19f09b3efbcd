package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

func (c *targetConn) Describe(ctx context.Context, name string) (*target.Table, error) {
	quoted := database.Postgres.Quote(name)
	// Partitions may have triggers of their own.
	about, err := c.query(ctx, `SELECT relkind = 'r' OR relkind = 'p' AND NOT EXISTS (
				SELECT FROM pg_partition_tree(c.oid) JOIN pg_class part ON part.oid = relid WHERE part.relkind = 'f'),
			relhastriggers OR relhasrules OR relkind = 'p',
			CASE WHEN row_security_active(c.oid) THEN 'COPY is not allowed under row-level security'
				WHEN EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '3') THEN 'COPY would bypass the table''s rules' END
		FROM pg_class c WHERE c.oid = to_regclass($1)`, quoted)
	if len(about) == 0 {
		return nil, err
	}
	ordinary, reactive, noBulk := about[0][0] == "t", about[0][1] == "t", about[0][2]
	if !ordinary {
		return nil, target.CannotRollBack(name, "a view, a foreign table or the like")
	}
	// Foreign keys and some triggers act after COPY has lost count of its rows.
	table := &target.Table{Name: name, Reactive: reactive, NoBulk: noBulk, BulkNamesRows: !reactive, InsertFormat: "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE"}
	if err := c.describeColumns(ctx, table); err != nil {
		return nil, err
	}
	table.Key, err = target.FirstColumn(c.query(ctx, `SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
		WHERE conrelid = to_regclass($1) AND contype = 'p' ORDER BY array_position(conkey, attnum)`, quoted))
	return table, err
}

func (c *targetConn) Tables(ctx context.Context, pattern string) ([]string, error) {
	return target.FirstColumn(c.query(ctx, `SELECT relname FROM pg_class
		WHERE relname LIKE $1 AND relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))`, pattern))
}

func (c *targetConn) HasSchema(ctx context.Context, name string) (bool, error) {
	found, err := c.query(ctx, "SELECT FROM pg_namespace WHERE nspname IN ($1::text, lower($1::text))", name)
	return len(found) > 0, err
}

func (c *targetConn) Create(ctx context.Context, name string, d target.Design, withKey bool) error {
	if c.inTransaction() {
		c.created = name
	}
	return c.Exec(ctx, d.CreateSQL(database.Postgres, name, withKey, func(declared string, keys int) string {
		// Byte order makes the index several times cheaper to build than a language's order does.
		if declared = cmp.Or(declared, "text"); keys > 0 && target.Collatable(declared) {
			return declared + ` COLLATE "C"`
		}
		return declared
	}))
}

func (c *targetConn) AddKey(ctx context.Context, name string, d target.Design) error {
	return c.Exec(ctx, d.AddKeySQL(database.Postgres, name))
}

// Clear prefers DELETE, since TRUNCATE shuts readers out, and shows an empty table to those with an older snapshot.
func (c *targetConn) Clear(ctx context.Context, table *target.Table) error {
	quoted := database.Postgres.Quote(table.Name)
	if err := c.Exec(ctx, "LOCK TABLE "+quoted+" IN EXCLUSIVE MODE"); err != nil {
		return err
	}
	about, err := c.query(ctx, `WITH RECURSIVE family (id) AS (
			SELECT to_regclass($1)::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)
		SELECT row_security_active(to_regclass($1)), (SELECT conrelid::regclass FROM pg_constraint
			WHERE confrelid IN (TABLE family) AND conrelid NOT IN (TABLE family) AND confdeltype IN ('c', 'n', 'd') LIMIT 1),
			(SELECT oid::regclass FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = to_regclass($1) AND NOT relispartition LIMIT 1)`, quoted)
	switch {
	case err != nil:
		return err
	case about[0][0] == "t":
		return fmt.Errorf("row-level security may hide rows of %q, which would then stay; connect as a user to whom it does not apply", table.Name)
	case about[0][1] != "":
		return target.Cascades(about[0][1])
	case about[0][2] != "":
		return fmt.Errorf("they include those of %q, which inherits from the table; replace the rows of each child, or load a new table", about[0][2])
	}
	err = c.Exec(ctx, "SAVEPOINT clear; DELETE FROM "+quoted+"; RELEASE clear")
	// A published table without a replica identity can only be truncated.
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok && answer.Routine == "CheckCmdReplicaIdentity" {
		return c.Exec(ctx, "ROLLBACK TO clear; TRUNCATE "+quoted+"; RELEASE clear")
	}
	if err == nil && table.Reactive {
		err = target.CheckCleared(c.query(ctx, "SELECT FROM "+quoted+" LIMIT 1"))
	}
	return err
}

func (c *targetConn) Stage(ctx context.Context, _, _ string) error {
	// Only from version 15 can a publication name a schema.
	publications := "SELECT pubname FROM pg_publication WHERE puballtables"
	if major, _ := strconv.Atoi(strings.SplitN(c.conn.ParameterStatus("server_version"), ".", 2)[0]); major >= 15 {
		publications += " OR oid IN (SELECT pnpubid FROM pg_publication_namespace WHERE pnnspid = to_regnamespace(quote_ident(current_schema())))"
	}
	found, err := c.query(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0; SELECT * FROM ("+publications+") p WHERE current_setting('wal_level') = 'logical'")
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return fmt.Errorf("%w: it needs a staging table, which would stop the subscribers of the publication %q", axis.ErrUnavailable, found[0][0])
	}
	second, err := Connect(ctx, c.url)
	if err == nil {
		c.lockHolder, c.conn = c.conn, second.PgConn()
	}
	return err
}

// targetOwned lists what PostgreSQL named after a table: the kind, the present name, and the part that follows the table's.
// For a sequence it adds the column. Only from version 18 do NOT NULL constraints have names.
const targetOwned = `SELECT 'SEQUENCE', relname, attname || '_seq', attname
		FROM pg_depend JOIN pg_class c ON c.oid = objid AND relkind = 'S' JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
		WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = to_regclass($1)
	UNION ALL SELECT 'CONSTRAINT', conname, CASE contype WHEN 'p' THEN 'pkey' ELSE attname || '_not_null' END, ''
		FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1] WHERE conrelid = to_regclass($1)`

func (c *targetConn) Publish(ctx context.Context, filled, name string) error {
	quote := database.Postgres.Quote
	if err := c.Begin(ctx); err != nil {
		return err
	}
	owned, err := c.query(ctx, targetOwned, quote(filled))
	if err != nil {
		return err
	}
	for _, row := range owned {
		kind, present, suffix, column := row[0], row[1], row[2], row[3]
		if kind == "SEQUENCE" {
			// The next generated id must not repeat one that was loaded.
			_, err = c.query(ctx, fmt.Sprintf("SELECT setval($1, max(%s)) FROM %s HAVING max(%[1]s) > 0", quote(column), quote(filled)), quote(present))
		}
		if err == nil && filled != name {
			err = c.renameOwned(ctx, filled, kind, present, name, suffix)
		}
		if err != nil {
			return err
		}
	}
	if filled != name {
		if err := c.Exec(ctx, target.RenameSQL(database.Postgres, filled, name)); err != nil {
			return err
		}
	}
	return c.Commit(ctx)
}

// renameOwned names a sequence or constraint as PostgreSQL would have: after its table, and with a number if that is taken.
func (c *targetConn) renameOwned(ctx context.Context, filled, kind, present, name, suffix string) error {
	quote := database.Postgres.Quote
	var free string
	for n := 0; free == ""; n++ {
		// A name holds 63 bytes.
		tail := "_" + strings.ToValidUTF8(suffix[max(len(suffix)-30, 0):], "") + strings.TrimPrefix(strconv.Itoa(n), "0")
		candidate := strings.ToValidUTF8(name[:min(len(name), 63-len(tail))], "") + tail
		found, err := c.query(ctx, "SELECT to_regclass($1)", quote(candidate))
		if err != nil {
			return err
		}
		if found[0][0] == "" {
			free = candidate
		}
	}
	if kind == "SEQUENCE" {
		return c.Exec(ctx, "ALTER SEQUENCE "+quote(present)+" RENAME TO "+quote(free))
	}
	return c.Exec(ctx, "ALTER TABLE "+quote(filled)+" RENAME CONSTRAINT "+quote(present)+" TO "+quote(free))
}
