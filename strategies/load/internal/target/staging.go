package target

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// syntax is the SQL that differs between the databases.
type syntax struct {
	begin string
	// growCache is empty where the cache is the server's.
	growCache string
	// lock waits for the lock that its argument names. tryLock does not wait. Both give 1 when they have it.
	// They are empty for SQLite, where a transaction locks the whole file.
	lock, tryLock, unlock string
	// tablesLike lists the tables, where new ones go, whose names match its argument.
	tablesLike string
	// schema gives a row if its argument names a schema or, on MySQL, a database.
	schema string
	// columnType returns the SQL for a column. Its type is empty for text, and keys is zero unless it is one of so many key columns.
	columnType func(declared string, keys int) string
	// tableOptions follows the definition of every table, and keyedOptions that of one with a key.
	tableOptions, keyedOptions string
	maxPlaceholders            int
}

// Design is the shape of a table to create.
type Design struct {
	Columns []string
	// Types holds SQL for each column, or "" for text.
	Types []string
	Key   []string
}

// A staging table's name has the hash of its final name, which names its lock, and then a random part.
const (
	stagingPrefix = "bulkbench_staging_"
	stagingNames  = "^" + stagingPrefix + "([0-9a-f]{16})_[a-z2-7]{8}$"
)

func lockName(table string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(table))) }

// StagingName returns a new name under which to fill a table.
func StagingName(table string) string {
	return stagingPrefix + lockName(table) + "_" + strings.ToLower(rand.Text()[:8])
}

// Claim waits until no other load is creating this table, and keeps others from it until Release or Close.
func (c *Conn) Claim(ctx context.Context, table string) error {
	if c.syntax.lock == "" {
		return c.Begin(ctx)
	}
	for {
		if locked, err := c.locks(ctx, c.syntax.lock, lockName(table)); locked || err != nil {
			return err
		}
	}
}

// Release gives up a claim.
func (c *Conn) Release(ctx context.Context, table string) error {
	_, err := c.locks(ctx, c.syntax.unlock, lockName(table))
	return err
}

func (c *Conn) locks(ctx context.Context, query, name string) (bool, error) {
	if query == "" {
		return true, nil
	}
	rows, err := c.driver.query(ctx, query, name)
	return err == nil && rows[0][0] == "1", err
}

// Sweep drops the staging tables that killed loads left: those whose claim nobody holds.
func (c *Conn) Sweep(ctx context.Context) error {
	tables, err := c.driver.query(ctx, c.syntax.tablesLike, stagingPrefix+"%")
	for _, row := range tables {
		match := regexp.MustCompile(stagingNames).FindStringSubmatch(row[0])
		if match == nil {
			continue
		}
		if orphan, _ := c.locks(ctx, c.syntax.tryLock, match[1]); orphan {
			_ = c.Drop(ctx, row[0]) // It may be another user's, which is no reason not to load.
			_, err = c.locks(ctx, c.syntax.unlock, match[1])
		}
	}
	return err
}

// CheckUnqualified refuses a new table's name if the part before its dot is a schema, which is then surely what was meant.
func (c *Conn) CheckUnqualified(ctx context.Context, name string) error {
	advice := c.Dialect.DotAdvice(name)
	if advice == "" {
		return nil
	}
	schema, _, _ := strings.Cut(name, ".")
	found, err := c.driver.query(ctx, c.syntax.schema, schema)
	if len(found) > 0 {
		return fmt.Errorf("there is no table %q: %s", name, advice)
	}
	return err
}

// Drop drops a table, if it exists.
func (c *Conn) Drop(ctx context.Context, name string) error {
	return c.Exec(ctx, "DROP TABLE IF EXISTS "+c.Dialect.Quote(name))
}

// Create makes a table, with its primary key or for now without.
func (c *Conn) Create(ctx context.Context, name string, d Design, withKey bool) error {
	parts := make([]string, len(d.Columns))
	for i, column := range d.Columns {
		parts[i] = c.Dialect.Quote(column) + " "
		if slices.Contains(d.Key, column) {
			parts[i] += c.syntax.columnType(d.Types[i], len(d.Key)) + " NOT NULL"
		} else {
			parts[i] += c.syntax.columnType(d.Types[i], 0)
		}
	}
	options := c.syntax.tableOptions
	if withKey && len(d.Key) > 0 {
		parts, options = append(parts, c.primaryKey(d)), options+c.syntax.keyedOptions
	}
	return c.Exec(ctx, "CREATE TABLE "+c.Dialect.Quote(name)+" ("+strings.Join(parts, ", ")+")"+options)
}

func (c *Conn) primaryKey(d Design) string { return "PRIMARY KEY (" + c.Dialect.QuoteList(d.Key) + ")" }

// AddKey gives a filled staging table its primary key.
func (c *Conn) AddKey(ctx context.Context, name string, d Design) error {
	quote := c.Dialect.Quote
	if c.Dialect != database.SQLite {
		return c.Exec(ctx, "ALTER TABLE "+quote(name)+" ADD "+c.primaryKey(d))
	}
	// SQLite cannot add a key, so it copies the table in key order, as MySQL does unasked.
	keyed := name + "_keyed"
	if err := c.Begin(ctx); err != nil {
		return err
	}
	if err := c.Create(ctx, keyed, d, true); err != nil {
		return err
	}
	return c.Exec(ctx,
		"INSERT INTO "+quote(keyed)+" SELECT * FROM "+quote(name)+" ORDER BY "+c.Dialect.QuoteList(d.Key),
		"DROP TABLE "+quote(name), c.rename(keyed, name))
}

func (c *Conn) rename(from, to string) string {
	return "ALTER TABLE " + c.Dialect.Quote(from) + " RENAME TO " + c.Dialect.Quote(to)
}

// Publish gives a staging table its final name, and commits. It fails if the name is taken.
func (c *Conn) Publish(ctx context.Context, staging, name string) error {
	if err := c.Begin(ctx); err != nil {
		return err
	}
	if err := c.Exec(ctx, c.rename(staging, name)); err != nil {
		return err
	}
	if c.Dialect == database.MySQL {
		return nil // The renaming has committed.
	}
	if c.Dialect == database.Postgres {
		if err := c.renameKeyIndex(ctx, staging, name); err != nil {
			return err
		}
	}
	return c.Commit(ctx)
}

// renameKeyIndex gives the key's index the name that PostgreSQL would have, if that is free.
func (c *Conn) renameKeyIndex(ctx context.Context, staging, name string) error {
	from, to := c.Dialect.Quote(staging+"_pkey"), c.Dialect.Quote(name+"_pkey")
	free, err := c.driver.query(ctx, "SELECT 1 WHERE to_regclass($1) IS NOT NULL AND to_regclass($2) IS NULL", from, to)
	if len(free) == 0 {
		return err
	}
	return c.Exec(ctx, "ALTER INDEX "+from+" RENAME TO "+to)
}
