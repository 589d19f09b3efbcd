// copy=sendfile: the kernel copies from one file's pages to the other's, or to a
// pipe. It saves one copy, but costs a call for every file, however small.

package merge

import (
	"os"

	"golang.org/x/sys/unix"
)

func sendfile(to, from *os.File, offset int64, size int) (int, error) {
	return unix.Sendfile(int(to.Fd()), int(from.Fd()), &offset, size)
}
