// Package naive loads a file as a beginner would: an INSERT for each line, each in a transaction of its own.
package naive

import (
	"bufio"
	"context"
	"database/sql"
	"os"
)

// Load makes a table with a row for each line of a file. The placeholder is "$1" for PostgreSQL, and else "?".
func Load(ctx context.Context, db *sql.DB, path, table, placeholder string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := db.ExecContext(ctx, "CREATE TABLE "+table+" (code TEXT)"); err != nil {
		return err
	}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if _, err := db.ExecContext(ctx, "INSERT INTO "+table+" VALUES ("+placeholder+")", lines.Text()); err != nil {
			return err
		}
	}
	return lines.Err()
}
