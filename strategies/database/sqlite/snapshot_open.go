package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	lib "modernc.org/sqlite/lib"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// The modes that only snapshots use.
const (
	// snapshotTidy may roll back a dead writer's journal, and removes the -wal and -shm files that it made.
	snapshotTidy Mode = "rw"
	// snapshotGuest creates no -shm file.
	snapshotGuest Mode = "ro&readonly_shm=1"
	// snapshotProbe fails on a file in WAL mode, before it has created anything.
	snapshotProbe Mode = "ro&nolock=1"
)

// OpenSnapshot begins a read-only transaction.
//
// Any reader of a file in WAL mode needs -wal and -shm files beside it. Made by another user, or with
// the permissions of a read-only file, they would keep the owner from writing, so none are made then.
func OpenSnapshot(ctx context.Context, u database.URL, observer snapshot.Observer) (snapshot.Conn, error) {
	defer observer.Watch(ctx, func(context.Context) string { return "a writer's lock on " + u.Path })()
	path, _ := filepath.EvalSymlinks(u.Path)
	file, err := os.Stat(path)
	if err != nil {
		return beginSnapshot(ctx, u, ReadOnly) // for its error
	}
	_, err = os.Stat(path + "-wal")
	hasWAL, owner := err == nil, snapshotMayCreate(file)
	mode := snapshotTidy
	switch {
	case hasWAL && owner:
		mode = ReadOnly
	case hasWAL:
		mode = snapshotGuest
	case !owner && isWALSnapshot(ctx, u):
		return openUnlockedSnapshot(ctx, u, path, errors.New("cannot read "+u.Path))
	}
	conn, err := beginSnapshot(ctx, u, mode)
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal.Code != lib.SQLITE_READONLY && refusal.Code != lib.SQLITE_CANTOPEN && refusal.Code != lib.SQLITE_IOERR {
		return conn, err
	}
	// If the last writer has just left, SQLite has made an empty -wal file in our name.
	if wal, err := os.Stat(path + "-wal"); err == nil && !owner && wal.Size() == 0 && snapshotIsOurs(wal) {
		_ = os.Remove(path + "-wal")
	}
	return openUnlockedSnapshot(ctx, u, path, err)
}

// snapshotMayCreate reports whether the file's owner could write to -wal and -shm files that we create.
// SQLite gives them the file's permissions and, under root, its owner.
func snapshotMayCreate(file os.FileInfo) bool {
	return file.Mode()&0o200 != 0 && (os.Geteuid() == 0 || snapshotIsOurs(file))
}

// isWALSnapshot asks SQLite, since closing the file ourselves would drop every lock that this process has on it.
func isWALSnapshot(ctx context.Context, u database.URL) bool {
	conn, err := beginSnapshot(ctx, u, snapshotProbe)
	if err == nil {
		conn.Close()
	}
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == lib.SQLITE_CANTOPEN
}

func beginSnapshot(ctx context.Context, u database.URL, mode Mode) (snapshot.Conn, error) {
	conn, err := Connect(ctx, u, mode)
	if err != nil {
		return nil, err
	}
	// SQLite looks at the file only when it first reads.
	if err := cmp.Or(conn.Exec("PRAGMA query_only = ON"), conn.Exec("BEGIN"), conn.Exec("PRAGMA schema_version")); err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot read %s: %w", u, err)
	}
	return snapshotConn{conn}, nil
}

// unlockedSnapshot reads a file in WAL mode without the -shm file in which its locks would live.
// A query that a writer has overtaken fails instead.
type unlockedSnapshot struct {
	snapshot.Conn
	path   string
	before os.FileInfo
}

// openUnlockedSnapshot returns refusal, with a remedy, unless the file holds all of its rows itself.
func openUnlockedSnapshot(ctx context.Context, u database.URL, path string, refusal error) (snapshot.Conn, error) {
	before, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	for _, log := range []string{path + "-wal", path + "-journal"} {
		if info, err := os.Stat(log); err == nil && info.Size() > 0 {
			return nil, fmt.Errorf("%w; SQLite must first recover from %s, so have the owner open the database once, or copy both files to a folder of your own and make them writable", refusal, log)
		}
	}
	conn, err := beginSnapshot(ctx, u, Immutable)
	if err != nil {
		return nil, err
	}
	return unlockedSnapshot{conn, path, before}, nil
}

func (c unlockedSnapshot) Query(query string, args []any, emit func(*snapshot.Batch) error) error {
	err := c.Conn.Query(query, args, emit)
	if now, statErr := os.Stat(c.path); statErr != nil || now.Size() != c.before.Size() || !now.ModTime().Equal(c.before.ModTime()) {
		return fmt.Errorf("%s changed while it was read, and only an owner who may write there can lock it; try again", c.path)
	}
	return err
}
