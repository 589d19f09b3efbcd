package dbcase

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// Flag adds --db to cmd, and returns the function that reads it. The text is
// parsed there because the flag package would repeat a bad value, password and all.
func Flag(cmd *cobra.Command) func() (database.URL, error) {
	text := cmd.Flags().String("db", "", "the database: a SQLite path, or a postgres:// or mysql:// `URL` (default $BENCH_DB)")
	return func() (database.URL, error) {
		u, err := database.Parse(cmp.Or(*text, os.Getenv("BENCH_DB")))
		if err != nil {
			return u, command.Usagef("--db: %w", err)
		}
		return u, nil
	}
}
