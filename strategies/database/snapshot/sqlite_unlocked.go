package snapshot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
)

// unlockedConn reads a SQLite file in WAL mode whose folder cannot be written to. Its locks would
// live in a file beside it, so there are none, and a query that a writer has overtaken fails instead.
type unlockedConn struct {
	Conn
	path   string
	before os.FileInfo
}

// openUnlocked returns refusal, the error of the usual way, unless the file holds all of its rows itself.
func openUnlocked(ctx context.Context, u database.URL, refusal error) (Conn, error) {
	path, err := filepath.EvalSymlinks(u.Path)
	if err != nil {
		return nil, refusal
	}
	before, err := os.Stat(path)
	if err != nil {
		return nil, refusal
	}
	for _, log := range []string{path + "-wal", path + "-journal"} {
		if info, err := os.Stat(log); err == nil && info.Size() > 0 {
			return nil, fmt.Errorf("%w; to read %s, SQLite must be able to write there, so copy both files to a folder of your own", refusal, log)
		}
	}
	conn, err := beginSQLite(ctx, u, sqlite.Immutable)
	if err != nil {
		return nil, err
	}
	return unlockedConn{conn, path, before}, nil
}

func (c unlockedConn) Query(query string, args []any, emit func(*Batch) error) error {
	err := c.Conn.Query(query, args, emit)
	if now, statErr := os.Stat(c.path); statErr != nil || now.Size() != c.before.Size() || !now.ModTime().Equal(c.before.ModTime()) {
		return fmt.Errorf("%s changed while it was read, and without the right to write in its folder it cannot be locked; try again", c.path)
	}
	return err
}
