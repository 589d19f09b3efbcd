package sqlite

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// Conn is one connection, without the boxing and copying that database/sql
// does for every value. One goroutine may use it at a time.
type Conn struct {
	tls  *libc.TLS
	db   uintptr
	path string
	// bound is memory for the values of [Stmt.Run].
	bound     uintptr
	boundSize int
	// release stops watching the context.
	release func()
	// writeback is busy while it uses the file's descriptor.
	writeback sync.WaitGroup
}

// Connect opens the file. When ctx ends, the statement then running is interrupted.
func Connect(ctx context.Context, u database.URL, mode Mode) (*Conn, error) {
	uri, err := fileURI(u, mode)
	if err != nil {
		return nil, err
	}
	name, err := libc.CString(uri)
	if err != nil {
		return nil, err
	}
	c := &Conn{tls: libc.NewTLS(), path: u.Path, release: func() {}}

	const flags = lib.SQLITE_OPEN_READWRITE | lib.SQLITE_OPEN_CREATE | lib.SQLITE_OPEN_URI | lib.SQLITE_OPEN_NOMUTEX
	out := c.tls.Alloc(pointerSize)
	code := lib.Xsqlite3_open_v2(c.tls, name, out, flags, 0)
	c.db = pointerAt(out)
	c.tls.Free(pointerSize)
	libc.Xfree(c.tls, name)
	if err := c.check(code); err != nil {
		c.Close()
		if _, statErr := os.Stat(u.Path); mode == Create && errors.Is(statErr, fs.ErrNotExist) {
			// SQLite tells only of its second try, which was to read.
			err = errors.New("the file cannot be created; check that its folder exists and that you may write there")
		}
		return nil, u.ConnectError(err)
	}
	// The translated C takes a Go function value for a function pointer.
	handler := awaitLock
	lib.Xsqlite3_busy_handler(c.tls, c.db, *(*uintptr)(unsafe.Pointer(&handler)), c.db)
	c.interruptAfter(ctx)
	return c, nil
}

// awaitLock tells SQLite whether to try a lock again. SQLite's own timeout would sleep through an interrupt.
func awaitLock(tls *libc.TLS, db uintptr, tries int32) int32 {
	const pause = 5 * time.Millisecond
	if time.Duration(tries)*pause >= lockWait || lib.Xsqlite3_is_interrupted(tls, db) != 0 {
		return 0
	}
	time.Sleep(pause)
	return 1
}

func (c *Conn) interruptAfter(ctx context.Context) {
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(done)
		tls := libc.NewTLS()
		defer tls.Close()
		lib.Xsqlite3_interrupt(tls, c.db)
	})
	c.release = func() {
		if !stop() {
			<-done
		}
	}
}

// Close finalizes the connection's statements and rolls back its open transaction.
func (c *Conn) Close() {
	c.release()
	c.writeback.Wait()
	for stmt := lib.Xsqlite3_next_stmt(c.tls, c.db, 0); stmt != 0; stmt = lib.Xsqlite3_next_stmt(c.tls, c.db, 0) {
		lib.Xsqlite3_finalize(c.tls, stmt)
	}
	lib.Xsqlite3_close_v2(c.tls, c.db)
	libc.Xfree(c.tls, c.bound)
	c.tls.Close()
}

// Exec runs one statement and discards its rows.
func (c *Conn) Exec(query string) error {
	stmt, err := c.Prepare(query)
	if err != nil {
		return err
	}
	defer stmt.Close()
	for {
		if more, err := stmt.Step(); !more {
			return err
		}
	}
}

// Changes returns how many rows the last statement inserted, updated or deleted.
func (c *Conn) Changes() int64 { return lib.Xsqlite3_changes64(c.tls, c.db) }

// Prepare compiles a query, which must be exactly one statement.
func (c *Conn) Prepare(query string) (*Stmt, error) {
	text, err := libc.CString(query)
	if err != nil {
		return nil, err
	}
	defer libc.Xfree(c.tls, text)
	stmt, rest, err := c.compile(text)
	if err != nil {
		return nil, err
	}
	if second, _, err := c.compile(rest); stmt == 0 || second != 0 || err != nil {
		lib.Xsqlite3_finalize(c.tls, stmt)
		lib.Xsqlite3_finalize(c.tls, second)
		return nil, errors.New("the query must be exactly one statement")
	}
	return &Stmt{conn: c, tls: c.tls, stmt: stmt}, nil
}

// compile prepares the first statement in text. It gives zero if there is none.
func (c *Conn) compile(text uintptr) (stmt, rest uintptr, err error) {
	out := c.tls.Alloc(2 * pointerSize)
	defer c.tls.Free(2 * pointerSize)
	err = c.check(lib.Xsqlite3_prepare_v2(c.tls, c.db, text, -1, out, out+pointerSize))
	return pointerAt(out), pointerAt(out + pointerSize), err
}

// pointerSize holds on every platform that the project builds for.
const pointerSize = 8

func pointerAt(address uintptr) uintptr {
	return uintptr(binary.NativeEndian.Uint64(libc.GoBytes(address, pointerSize)))
}
