package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// A query takes its snapshot before its locks. If it waits for a TRUNCATE, a rewrite or a swap, it
// then reads the new table with the old snapshot, and finds it empty (the manual's "MVCC caveats").
// LOCK TABLE takes no snapshot, but needs the tables' names, and rights that a reader may lack.
// So the query is planned, which locks all that it reads, and each locked relation is checked.

// snapshotLocks gives each locked relation, the name to lock it by, and whether it has been replaced.
// The catalog's tables show the snapshot's version of a relation, and its functions today's.
const snapshotLocks = `SELECT l.relation, coalesce(pg_partition_root(l.relation), l.relation::regclass),
	old.oid IS NULL
	OR old.relfilenode NOT IN (0, pg_relation_filenode(l.relation))
	OR (quote_ident(n.nspname), quote_ident(old.relname)) <> (today.schema, today.name)
	OR old.relkind = 'p' AND EXISTS (SELECT FROM pg_inherits i WHERE i.inhparent = l.relation
		AND pg_partition_root(i.inhrelid) IS DISTINCT FROM pg_partition_root(l.relation))
FROM pg_locks l
CROSS JOIN pg_identify_object('pg_class'::regclass, l.relation, 0) today
LEFT JOIN pg_class old ON old.oid = l.relation
LEFT JOIN pg_namespace n ON n.oid = old.relnamespace
WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND l.relation >= 16384
	AND today.type IN ('table', 'view', 'materialized view')`

func (c *snapshotConn) Lock(query string, args []any) error {
	c.locked, c.checked = newSnapshotStatement(query, args...), map[string]bool{}
	if err := c.plan(c.locked); err != nil {
		return explainSnapshotError(err)
	}
	return c.checkLocked()
}

// checkLocked restarts the transaction and returns [snapshot.ErrStale] if a relation
// that was locked since the last check has been replaced since the snapshot.
func (c *snapshotConn) checkLocked() (stale error) {
	rows, err := c.rows(snapshotLocks)
	if err != nil {
		return err
	}
	var names []string
	for _, row := range rows {
		id, name, replaced := row[0], row[1], row[2] == "t"
		if replaced && !c.checked[id] {
			stale = fmt.Errorf("%s: %w", name, snapshot.ErrStale)
		}
		c.checked[id], names = true, append(names, name)
	}
	if stale == nil {
		return nil
	}
	return cmp.Or(c.restart(slices.Compact(slices.Sorted(slices.Values(names)))), stale)
}

// restart locks what it may of the tables ahead of a new snapshot, so that even one which is
// replaced again and again gets read.
func (c *snapshotConn) restart(tables []string) error {
	defer c.watch()()
	c.checked = nil
	// AND CHAIN keeps a pooler from changing the server's process.
	err := c.exec("ROLLBACK AND CHAIN;" + snapshotSettings)
	for _, table := range tables {
		if err == nil {
			err = c.try(func() error { return c.exec("LOCK TABLE " + table + " IN ACCESS SHARE MODE") })
		}
	}
	return err
}

// plan has the server plan a statement without running it. Parsing alone would lock no partitions.
func (c *snapshotConn) plan(s snapshotStatement) (failure error) {
	defer c.watch()()
	server := c.conn.Frontend()
	server.SendParse(&pgproto3.Parse{Query: s.sql})
	server.SendBind(&pgproto3.Bind{Parameters: s.params})
	server.SendSync(&pgproto3.Sync{})
	if err := server.Flush(); err != nil {
		return err
	}
	for {
		reply, err := c.conn.ReceiveMessage(c.ctx)
		if err != nil {
			// The server would go on waiting for its lock.
			ctx, cancel := context.WithTimeout(context.Background(), snapshot.CloseWait)
			defer cancel()
			_ = c.conn.CancelRequest(ctx)
			return err
		}
		switch reply := reply.(type) {
		case *pgproto3.ErrorResponse:
			failure = pgconn.ErrorResponseToPgError(reply)
		case *pgproto3.ReadyForQuery:
			return failure
		}
	}
}

// watch asks over another connection what this one is waiting for.
func (c *snapshotConn) watch() (stop func()) {
	return c.observer.Watch(c.ctx, func(ctx context.Context) (what string) {
		other, err := Connect(ctx, c.url)
		if err != nil {
			return ""
		}
		defer other.Close(ctx)
		_ = other.QueryRow(ctx, `SELECT format('a lock on %s, behind process %s',
			coalesce(relation::regclass::text, locktype), array_to_string(pg_blocking_pids(pid), ', '))
			FROM pg_locks WHERE pid = `+c.pid+` AND NOT granted`).Scan(&what)
		return what
	})
}
