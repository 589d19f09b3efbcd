// read=direct: O_DIRECT has the disk write straight into the program's buffers, in large
// reads ahead of the workers. No core copies or fills the page cache, and other programs'
// pages stay in it. But every run waits for the disk, even if the file is cached.

package blocks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	directUnavailable = ""

	// directAlignment is a multiple of the sector sizes in use, to which O_DIRECT wants offsets, lengths and addresses aligned.
	directAlignment = 4 << 10
	// A read takes chunksPerRead chunks, within these sizes. Each read that blocks keeps a
	// worker off its core for a moment, so a few large ones beat many small ones.
	chunksPerRead                  = 16
	leastDirectRead, maxDirectRead = 1 << 20, 8 << 20
	// readsInFlight is how many reads run ahead of the one whose chunks are being claimed.
	readsInFlight = 1
	// maxDirectBuffers lets many workers hold chunks of different reads. A buffer takes memory only once it is used.
	maxDirectBuffers = 8
)

type directChunker struct {
	file      *os.File
	chunkSize int
	// reads cuts the part of the file that has not been asked for, and chunks the part of current that has not been claimed.
	reads, chunks extents
	current       *directRead
	inFlight      []*directRead
	running       sync.WaitGroup

	memory   []byte
	unused   []byte
	released chan []byte
}

// A directRead is one read, which its chunks share.
type directRead struct {
	// buf[headroom:] gets the bytes from offset, of which those from start up to end are wanted.
	buf                []byte
	offset, start, end int64
	done               chan struct{}
	err                error
	unreleased         atomic.Int64
}

// openDirect reports false if the file system refuses direct reads.
func openDirect(in *Input, chunkSize int) (_ Chunker, ok bool) {
	// The flag belongs to the open file, which the input's other reads share. So this opens the same file anew.
	file, err := os.OpenFile(fmt.Sprintf("/proc/self/fd/%d", in.regular.Fd()), os.O_RDONLY|unix.O_DIRECT, 0)
	if err != nil {
		return nil, false
	}
	readSize := min(max(chunksPerRead*chunkSize, leastDirectRead), maxDirectRead) &^ (directAlignment - 1)
	d := &directChunker{file: file, chunkSize: chunkSize, reads: extents{in.offset, in.end, int64(readSize)}, released: make(chan []byte, maxDirectBuffers)}
	d.memory, err = unix.Mmap(-1, 0, maxDirectBuffers*d.bufferSize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		_ = unix.Madvise(d.memory, unix.MADV_HUGEPAGE) // Only advice: fewer pages to pin, and fewer pieces for the disk.
		// Some file systems accept the flag, and refuse the reads.
		_, err = file.ReadAt(d.memory[:directAlignment], 0)
	}
	if err != nil {
		_ = d.Close()
		return nil, false
	}
	d.unused = d.memory
	return d, true
}

// bufferSize includes room in front for the carried record, and behind for the padding.
func (d *directChunker) bufferSize() int { return headroom + int(d.reads.size) + directAlignment }

func (d *directChunker) Next(ctx context.Context) (func() (Chunk, error), error) {
	if d.chunks.offset == d.chunks.end {
		if err := d.readAhead(ctx); err != nil || len(d.inFlight) == 0 {
			return nil, err
		}
		d.current, d.inFlight = d.inFlight[0], d.inFlight[1:]
		d.chunks = extents{d.current.start, d.current.end, int64(d.chunkSize)}
	}
	r := d.current
	offset, size := d.chunks.take()
	release := func() {
		if r.unreleased.Add(-int64(size)) == 0 {
			d.released <- r.buf
		}
	}
	return func() (Chunk, error) {
		if <-r.done; r.err != nil {
			release()
			return Chunk{}, r.err
		}
		at := int(offset - r.offset)
		if offset == r.start {
			return Chunk{Buf: r.buf[:headroom+at+size], Start: headroom + at, Release: release}, nil
		}
		first := int(r.start - r.offset)
		return Chunk{Buf: r.buf[headroom+first : headroom+at+size], Start: at - first, InPlace: true, Release: release}, nil
	}, nil
}

// readAhead starts reads until enough are in flight, besides the one that is about to be claimed.
func (d *directChunker) readAhead(ctx context.Context) error {
	for len(d.inFlight) <= readsInFlight && d.reads.offset < d.reads.end {
		buf, err := d.buffer(ctx)
		if buf == nil {
			return err
		}
		start, size := d.reads.take()
		r := &directRead{buf: buf, offset: start &^ (directAlignment - 1), start: start, end: start + int64(size), done: make(chan struct{})}
		r.unreleased.Store(int64(size))
		d.inFlight = append(d.inFlight, r)
		d.running.Go(func() { r.run(d.file) })
	}
	return nil
}

// buffer waits for one only if no read is in flight. Otherwise it may return nil.
func (d *directChunker) buffer(ctx context.Context) (buf []byte, err error) {
	switch {
	case len(d.released) > 0:
		buf = <-d.released
	case len(d.unused) > 0:
		buf, d.unused = d.unused[:d.bufferSize():d.bufferSize()], d.unused[d.bufferSize():]
	case len(d.inFlight) == 0:
		select {
		case buf = <-d.released:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return buf, err
}

func (r *directRead) run(file *os.File) {
	defer close(r.done)
	wanted := int(r.end - r.offset)
	n, err := file.ReadAt(r.buf[headroom:][:(wanted+directAlignment-1)&^(directAlignment-1)], r.offset)
	if n < wanted { // An error after the wanted bytes is about the end of the file.
		r.err = cmp.Or(err, io.ErrUnexpectedEOF)
	}
}

func (d *directChunker) Close() error {
	d.running.Wait()
	if d.memory == nil {
		return d.file.Close()
	}
	return errors.Join(d.file.Close(), unix.Munmap(d.memory))
}

// mostlyUncached samples which pages of the text are in the page cache. Linux tells that
// only to those who own the file or may write it, and to others it says that all are.
func mostlyUncached(in *Input) bool {
	const samples = 32
	mapping, err := unix.Mmap(int(in.regular.Fd()), 0, int(in.end), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Munmap(mapping) }()
	page, uncached := int64(os.Getpagesize()), 0
	for i := range int64(samples) {
		at := (in.offset + (in.end-in.offset)/samples*i) / page * page
		var resident byte
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&mapping[at])), 1, uintptr(unsafe.Pointer(&resident)))
		if errno == 0 && resident&1 == 0 {
			uncached++
		}
	}
	return uncached > samples/2
}
