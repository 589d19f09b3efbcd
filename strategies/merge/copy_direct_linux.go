// copy=direct: like copy=offsets, but with O_DIRECT the disk takes each chunk
// from our own memory. That saves a copy, and leaves the page cache to the inputs.
// The price is that a write waits for the disk, and the output is not cached for its next reader.

package merge

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

const needsLinux = ""

// copyDirect relies on full chunks being aligned, in memory and in the file, as O_DIRECT demands.
func copyDirect(ctx context.Context, j *job) error {
	file := j.out.file
	setFlags := func(flags int) error {
		_, err := unix.FcntlInt(file.Descriptor().Fd(), unix.F_SETFL, flags)
		return err
	}
	start := sync.OnceValue(func() error {
		j.raiseProcs.Do(func() { j.restoreProcs = addSpareProcs() })
		return setFlags(unix.O_DIRECT)
	})
	giveUp := sync.OnceValue(func() error {
		j.notef("O_DIRECT was refused, so the output went through the page cache")
		return setFlags(0)
	})
	// While a worker reads, the disk has one chunk to write and more in its queue.
	return j.inChunks(ctx, 3*j.share, func(chunk []byte, offset int64) error {
		write := func() error {
			_, err := file.WriteAt(chunk, offset)
			return err
		}
		if len(chunk) < bufferSize {
			return cmp.Or(setFlags(0), write())
		}
		// Some file systems take the flag and then refuse the write. A write that is cut short at a
		// limit is refused too, for being unaligned, and only a plain one tells the real cause.
		if start() == nil {
			if err := write(); !errors.Is(err, unix.EINVAL) {
				return err
			}
		}
		return cmp.Or(giveUp(), write())
	})
}
