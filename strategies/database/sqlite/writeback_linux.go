package sqlite

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// startWriteback sends the pages written so far to the disk, so that the commit has little left to wait for.
// It borrows SQLite's own descriptor, since closing a second one would release the file's locks.
func (c *Conn) startWriteback() {
	out := c.tls.Alloc(pointerSize)
	defer c.tls.Free(pointerSize)
	if lib.Xsqlite3_file_control(c.tls, c.db, 0, lib.SQLITE_FCNTL_FILE_POINTER, out) != lib.SQLITE_OK {
		return
	}
	fd := binary.NativeEndian.Uint32(libc.GoBytes(pointerAt(out)+unsafe.Offsetof(lib.TunixFile{}.Fh), 4))
	c.writeback.Wait()
	c.writeback.Go(func() { _ = unix.SyncFileRange(int(fd), 0, 0, unix.SYNC_FILE_RANGE_WRITE) }) // The commit reports any failure.
}
