package s3

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// rangeSize is that of the parts in which most objects are uploaded and stored. A smaller range can cost the store a whole part.
const rangeSize = 8 << 20

var buffers = sync.Pool{New: func() any { return new([rangeSize]byte) }}

// An object is one version of a key.
type object struct {
	client *Client
	place
	size int64
	etag string
}

func (o *object) Size() int64     { return o.size }
func (o *object) Version() string { return o.etag }

func (o *object) Open(ctx context.Context) (blocks.RandomAccess, error) {
	r := &reader{object: o, ranges: map[int64]*fetch{}}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r, nil
}

// get fills buf from an offset. The client retries a request, but not an answer that breaks off.
func (o *object) get(ctx context.Context, buf []byte, offset int64) (err error) {
	const attempts, patience = 3, 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for range attempts {
		var answer *s3.GetObjectOutput
		answer, err = o.client.api.GetObject(ctx, &s3.GetObjectInput{
			Bucket: &o.bucket, Key: &o.key, IfMatch: &o.etag, Range: aws.String(fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(buf))-1)),
		})
		if err != nil {
			break
		}
		if aws.ToInt64(answer.ContentLength) != int64(len(buf)) || aws.ToString(answer.ETag) != o.etag {
			_ = answer.Body.Close()
			err = ErrChanged
			break
		}
		_, err = io.ReadFull(answer.Body, buf)
		_ = answer.Body.Close() // All that matters has been read, or has failed.
		if err == nil {
			return nil
		}
		err = fmt.Errorf("the store's answer broke off: %v", err) //nolint:errorlint // It must not pass for the end of the object.
	}
	return explain("read", o.place, err)
}

// A reader serves reads from whole ranges. Once the reads move from one range to the next, it fetches more ahead, in parallel.
type reader struct {
	*object
	ctx    context.Context
	cancel context.CancelFunc

	mu     sync.Mutex
	ranges map[int64]*fetch // by offset / rangeSize
}

// A fetch is one range, on its way or at hand. Its fields belong to the reader's mutex, and data and err to the fetching until done.
type fetch struct {
	done chan struct{}
	data []byte
	err  error
	// users counts the map, the fetching and the reads under way. The last to leave frees the buffer.
	users int
	// unread is how many of its bytes no read has asked for, if none asked twice.
	unread int
	// ahead says that it holds a place in the client's window.
	ahead bool
}

func (r *reader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		at := offset + int64(n)
		if at >= r.size {
			return n, io.EOF
		}
		f := r.use(at / rangeSize)
		<-f.done
		copied := 0
		if err = f.err; err == nil {
			copied = copy(p[n:], f.data[at%rangeSize:])
		}
		n += copied
		r.leave(at/rangeSize, f, copied)
	}
	return n, err
}

// use returns the fetch of a range, and starts those that will be wanted next.
func (r *reader) use(index int64) *fetch {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.ranges[index]
	inOrder := r.ranges[index-1] != nil || f != nil && f.ahead
	if f == nil {
		f = r.start(index)
	}
	r.leaveWindow(f)
	f.users++
	window := r.client.window
	for other := range r.ranges {
		if other < index-window || other > index+2*window {
			r.drop(other)
		}
	}
	for next := index + 1; inOrder && next <= index+window && next*rangeSize < r.size; next++ {
		if r.ranges[next] == nil && r.client.ahead.TryAcquire(1) {
			r.start(next).ahead = true
		}
	}
	return f
}

func (r *reader) start(index int64) *fetch {
	size := int(min(rangeSize, r.size-index*rangeSize))
	f := &fetch{done: make(chan struct{}), data: buffers.Get().(*[rangeSize]byte)[:size], users: 2, unread: size}
	r.ranges[index] = f
	go func() {
		f.err = r.get(r.ctx, f.data, index*rangeSize)
		close(f.done)
		r.mu.Lock()
		defer r.mu.Unlock()
		f.release()
	}()
	return f
}

// leave ends a read. The range before is dropped once it has been read through, as the reads have moved on.
func (r *reader) leave(index int64, f *fetch, read int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f.unread -= read
	f.release()
	if before := r.ranges[index-2]; before != nil && before.unread <= 0 {
		r.drop(index - 2)
	}
}

func (r *reader) leaveWindow(f *fetch) {
	if f.ahead {
		f.ahead = false
		r.client.ahead.Release(1)
	}
}

func (r *reader) drop(index int64) {
	r.leaveWindow(r.ranges[index])
	r.ranges[index].release()
	delete(r.ranges, index)
}

func (f *fetch) release() {
	if f.users--; f.users == 0 {
		buffers.Put((*[rangeSize]byte)(f.data[:rangeSize]))
	}
}

func (r *reader) Close() error {
	r.cancel()
	r.mu.Lock()
	defer r.mu.Unlock()
	for index := range r.ranges {
		r.drop(index)
	}
	return nil
}
