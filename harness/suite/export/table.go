package export

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// loadTable loads the fixture into a table, which is dropped when the cases move on.
func (l loginsCase) loadTable(ctx context.Context, env *harness.Env, db database.URL, f *datagen.Fixture) (string, error) {
	return harness.Share(env, "logins "+db.String()+" "+f.ID, func() (string, func() error, error) {
		table := dbcase.TableName(fmt.Sprintf("logins_%dx%d", f.Rows, 10*(1+l.extra)), l.userDB == "")
		drop := func() error { return dbserver.Execute(context.WithoutCancel(ctx), db, "DROP TABLE IF EXISTS "+table) }
		_, err := load.Run(ctx, blocks.File(f.Path), db, table, load.Options{
			Types: loginsTypes(db.Dialect, l.extra), Key: []string{"id"}, TempDir: env.TempDir,
		})
		// Left to the server, this work would fall in the middle of a timing.
		if settle := map[database.Dialect]string{database.Postgres: "VACUUM ANALYZE ", database.MySQL: "ANALYZE TABLE "}[db.Dialect]; err == nil && settle != "" {
			err = dbserver.Execute(ctx, db, settle+table)
		}
		if err != nil {
			return "", nil, errors.Join(err, drop())
		}
		return table, drop, nil
	})
}

func loginsTypes(dialect database.Dialect, extra int) map[string]string {
	types := map[string]string{
		"id": "bigint", "user_id": "integer", "user_name": "varchar(100)", "logged_in_at": "timestamp",
		"ip": "varchar(45)", "city": "varchar(100)", "client": "varchar(200)", "succeeded": "boolean",
		"seconds": "decimal(8,3)", "session": "varchar(32)",
	}
	switch dialect {
	case database.SQLite:
		types["id"] = "integer"
	case database.MySQL:
		types["logged_in_at"] = "datetime"
	}
	for name, declared := range maps.Clone(types) {
		for i := range extra {
			types[fmt.Sprint(name, "_", i+2)] = declared
		}
	}
	return types
}
