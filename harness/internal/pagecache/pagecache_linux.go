package pagecache

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CanEvict says whether this system can drop a file from its cache, and tell what is cached.
const CanEvict = true

// writeBack waits for a file's dirty pages. Unlike fsync it does not flush the
// disk, so it is quick on thousands of clean files, and works on read-only media.
func writeBack(file *os.File) error {
	const flags = unix.SYNC_FILE_RANGE_WAIT_BEFORE | unix.SYNC_FILE_RANGE_WRITE | unix.SYNC_FILE_RANGE_WAIT_AFTER
	return os.NewSyscallError("sync_file_range", unix.SyncFileRange(int(file.Fd()), 0, 0, flags))
}

func evict(file *os.File) error {
	return os.NewSyscallError("posix_fadvise", unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}

func residentPages(file *os.File) (resident, all int, err error) {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return 0, 0, err
	}
	// Mapping a file reads none of it.
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return 0, 0, &os.PathError{Op: "mmap", Path: file.Name(), Err: err}
	}
	defer unix.Munmap(data) //nolint:errcheck // It cannot fail on a whole mapping.
	pages := make([]byte, (len(data)-1)/os.Getpagesize()+1)
	_, _, errno := unix.Syscall(unix.SYS_MINCORE,
		uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), uintptr(unsafe.Pointer(&pages[0])))
	if errno != 0 {
		return 0, 0, os.NewSyscallError("mincore", errno)
	}
	for _, page := range pages {
		resident += int(page & 1)
	}
	return resident, len(pages), nil
}
