// Package sqlite opens SQLite files with modernc.org/sqlite, either through
// database/sql or, for inner loops, through a thin binding of the C interface.
package sqlite

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the database/sql driver

	"github.com/bulkbench/bulkbench/strategies/database"
)

// Mode says what a connection may do to its file.
type Mode string

// The modes, as SQLite's URIs spell them.
const (
	ReadOnly Mode = "ro"
	// Immutable reads without locks or a journal, on the caller's word that the file does not change.
	Immutable Mode = "ro&immutable=1"
	// Create reads and writes, and makes the file if it is missing.
	Create Mode = "rwc"
)

// lockWait is how long a statement waits for another connection's lock.
const lockWait = 30 * time.Second

// Open returns a pool, which opens the file when it is first used.
func Open(u database.URL, mode Mode) (*sql.DB, error) {
	uri, err := fileURI(u, mode)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", fmt.Sprintf("%s&_busy_timeout=%d", uri, lockWait.Milliseconds()))
}

// fileURI escapes the path, so that ? and :memory: in it are plain text.
func fileURI(u database.URL, mode Mode) (string, error) {
	path, err := filepath.Abs(u.Path)
	if err != nil {
		return "", u.ConnectError(err)
	}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=" + string(mode)}).String(), nil
}
