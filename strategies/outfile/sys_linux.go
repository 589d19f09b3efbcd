package outfile

import (
	"errors"

	"golang.org/x/sys/unix"
)

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// Reserve allocates disk space for a range without changing the file's size,
// which spares each later write that work. It is a hint: if the disk is full, the writes say so.
func (f *File) Reserve(offset, length int64) {
	for errors.Is(unix.Fallocate(int(f.file.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, length), unix.EINTR) {
		continue
	}
}

// StartWriteback sends a finished range to the disk without waiting for it,
// so that Commit has little left to wait for. It is a hint: Commit reports any failure.
func (f *File) StartWriteback(offset, length int64) {
	_ = unix.SyncFileRange(int(f.file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}
