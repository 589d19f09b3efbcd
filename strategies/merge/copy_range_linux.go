// copy=copy_file_range: the file system is asked to copy. It may share blocks or
// copy on a server, but rows that follow a header are never aligned to blocks,
// so on a local disk this is the same copy that sendfile makes.

package merge

import (
	"os"

	"golang.org/x/sys/unix"
)

func copyFileRange(to, from *os.File, offset int64, size int) (int, error) {
	return unix.CopyFileRange(int(from.Fd()), &offset, int(to.Fd()), nil, size, 0)
}
