package load

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// loadTable is the table that a case's contenders fill in turn.
type loadTable struct {
	url  database.URL
	name string
	// throwaway says that the whole database is ours.
	throwaway bool
	// about is the database's version and settings.
	about string
}

// openLoadTable picks a table in the user's own database or in a throwaway one, and points w at it.
func openLoadTable(ctx context.Context, env *harness.Env, dialect database.Dialect, own string, w *harness.Workload) (*loadTable, error) {
	t := &loadTable{name: dbcase.TableName("loaded", own == ""), throwaway: own == ""}
	var err error
	if t.url, t.about, err = dbcase.Server(ctx, env, dialect, own); err != nil {
		return nil, err
	}
	w.Notes = append(w.Notes, t.about)
	w.Args = append(w.Args, "--table", t.name)
	w.Env = []string{"BENCH_DB=" + t.url.Reveal(), "BENCH_TABLE=" + t.name}
	w.EnvArgs = []string{dbcase.ExampleFlag(dialect)}
	cases.SetCopyCeilings(w)
	w.Ceilings = nil // A load is so far from the disk's limit that one way will do.
	w.Reset, w.Answer = t.drop, t.answer("*")
	w.Close = func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		return errors.Join(load.Sweep(ctx, t.url), t.drop(ctx))
	}
	return t, nil
}

func (t *loadTable) quoted() string { return t.url.Dialect.Quote(t.name) }

func (t *loadTable) drop(ctx context.Context) error {
	if t.throwaway && t.url.Dialect == database.SQLite {
		return errors.Join(os.RemoveAll(t.url.Path), os.RemoveAll(t.url.Path+"-journal"))
	}
	statements := []string{"DROP TABLE IF EXISTS " + t.quoted()}
	if t.throwaway && t.url.Dialect == database.Postgres {
		// Otherwise one contender's log could set off a checkpoint in the next one's time.
		statements = append(statements, "CHECKPOINT")
	}
	return dbserver.Execute(ctx, t.url, statements...)
}

// answer reads the table back through database/sql, and sums up the given select list.
func (t *loadTable) answer(columns string) harness.AnswerFunc {
	return func(ctx context.Context, _ string) ([]byte, error) {
		db, err := connect.Open(ctx, t.url)
		if err != nil {
			return nil, err
		}
		defer db.Close()
		rows, err := db.QueryContext(ctx, "SELECT "+columns+" FROM "+t.quoted())
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		names, _ := rows.Columns()
		var hash rowHasher
		into := make([]any, len(names))
		for i := range into {
			into[i] = &hash
		}
		var sum datagen.TableSum
		for rows.Next() {
			hash.RowHash = 0
			if err := rows.Scan(into...); err != nil {
				return nil, err
			}
			sum.Add(hash.RowHash)
		}
		return []byte(sum.String()), rows.Err()
	}
}

// rowHasher hashes the values that are scanned into it.
type rowHasher struct{ datagen.RowHash }

var _ sql.Scanner = (*rowHasher)(nil)

func (h *rowHasher) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		h.RowHash = h.Null()
	case []byte:
		h.RowHash = h.Text(value)
	case string:
		h.RowHash = h.Text([]byte(value))
	default:
		h.RowHash = h.Text(fmt.Append(nil, value))
	}
	return nil
}
