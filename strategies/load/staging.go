package load

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/database/target"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// A staging table's name has the name of its lock, and then a random part.
const (
	stagingPrefix = "bulkbench_staging_"
	stagingNames  = "^" + stagingPrefix + "([0-9a-f]{16})_[a-z2-7]{8}$"
)

// cleanupLimit bounds the dropping of a staging table after a failure. The next load drops it otherwise.
const cleanupLimit = 15 * time.Second

// lockOf names the lock that a load holds while it creates or replaces a table.
func lockOf(table string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(table))) }

// stage gives a new table its staging name.
func (j *job) stage(ctx context.Context) error {
	staging := stagingPrefix + lockOf(j.name) + "_" + strings.ToLower(rand.Text()[:8])
	err := j.conn.Stage(ctx, staging, j.name)
	if errors.Is(err, axis.ErrUnavailable) {
		return option.Errorf("%w; leave out %v", err, option.Name("Strategy"))
	}
	if err != nil {
		return stagingError{fmt.Errorf("the table %q cannot be created: %w", j.name, err), staging, j.name}
	}
	j.staging = staging
	return nil
}

// sweep drops the staging tables that killed loads left: those whose lock nobody holds.
func sweep(ctx context.Context, conn target.Conn, dialect database.Dialect) error {
	tables, err := conn.Tables(ctx, stagingPrefix+"%")
	for _, table := range tables {
		match := regexp.MustCompile(stagingNames).FindStringSubmatch(table)
		if match == nil {
			continue
		}
		if orphan, _ := conn.TryLock(ctx, match[1]); orphan {
			_ = conn.Exec(ctx, dropSQL(dialect, table)) // It may be another user's, which is no reason not to load.
			err = errors.Join(conn.Unlock(ctx, match[1]), conn.Commit(ctx))
		}
	}
	return err
}

func dropSQL(dialect database.Dialect, table string) string {
	return "DROP TABLE IF EXISTS " + dialect.Quote(table)
}

// dropStaging uses a new connection, since the old one may be broken. A SQLite
// file that the load made stays, empty: another program may have opened it by now.
func (j *job) dropStaging(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer cancel()
	if conn, err := connect.Target(ctx, j.db); err == nil {
		_ = conn.Exec(ctx, dropSQL(j.db.Dialect, j.staging))
		conn.Close()
	}
}

// stagingError shows a staging table under its final name.
type stagingError struct {
	cause         error
	staging, name string
}

func (e stagingError) Error() string { return strings.ReplaceAll(e.cause.Error(), e.staging, e.name) }
func (e stagingError) Unwrap() error { return e.cause }
