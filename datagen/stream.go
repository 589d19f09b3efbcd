package datagen

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Stream writes rows that are made on every core, in constant memory.
// T is what the right answer needs to know about one row.
type Stream[T any] struct {
	Seed uint64
	Size Size
	// Header is written first. It counts as bytes but not as a row.
	Header string
	// Row appends one row, with its line end. It is called from many goroutines,
	// also for rows past the end, and must depend on nothing but its arguments
	// and fixed settings. r is seeded for this row alone.
	Row func(buf []byte, r *Rand, row int64) ([]byte, T)
	// Keep, if set, is given the facts of exactly the rows that are written, in
	// file order, one call at a time. It must not hold on to the slice.
	Keep func(facts []T) error
}

// A chunk is small enough to be still in the processor's cache when it is written.
const chunkBytes = 256 << 10

type chunk[T any] struct {
	data  []byte
	ends  []int
	facts []T
}

// errEnough stops the other workers once the size is reached.
var errEnough = errors.New("size reached")

// Write writes the stream to w and returns the number of rows.
func (s Stream[T]) Write(ctx context.Context, w io.Writer) (int64, error) {
	if s.Size.Bytes < 0 || s.Size.Rows < 0 || s.Size == (Size{}) {
		return 0, errors.New("a fixture needs a size above zero")
	}
	if _, err := io.WriteString(w, s.Header); err != nil {
		return 0, err
	}
	out := sink[T]{w: w, keep: s.Keep, bytesLeft: math.MaxInt64, rowsLeft: math.MaxInt64}
	if s.Size.Bytes > 0 {
		out.bytesLeft = s.Size.Bytes - int64(len(s.Header))
	}
	if s.Size.Rows > 0 {
		out.rowsLeft = s.Size.Rows
	}

	// Worker i makes chunks i, i+workers, and so on. The right to write goes round the ring.
	workers, rows := runtime.GOMAXPROCS(0), s.rowsPerChunk()
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for i := range workers {
		group.Go(func() error {
			var c chunk[T]
			for n := int64(i); ctx.Err() == nil; n += int64(workers) {
				s.fill(&c, n*rows, rows)
				select {
				case <-turns[i]:
				case <-ctx.Done():
					return ctx.Err()
				}
				if err := out.write(&c); err != nil {
					return err
				}
				turns[(i+1)%workers] <- struct{}{}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); !errors.Is(err, errEnough) {
		return 0, err
	}
	return out.rows, nil
}

func (s Stream[T]) rowsPerChunk() int64 {
	const sample = 16
	var c chunk[T]
	s.fill(&c, 0, sample)
	return int64(1 + chunkBytes/(1+len(c.data)/sample))
}

func (s Stream[T]) fill(c *chunk[T], first, rows int64) {
	data, ends, facts := c.data[:0], c.ends[:0], c.facts[:0]
	// The padding keeps two workers' generators off one cache line.
	padded := new(struct {
		r Rand
		_ [120]byte
	})
	for row := first; row < first+rows; row++ {
		var fact T
		padded.r = NewRand(s.Seed, uint64(row))
		data, fact = s.Row(data, &padded.r, row)
		ends, facts = append(ends, len(data)), append(facts, fact)
	}
	c.data, c.ends, c.facts = data, ends, facts
}

// sink takes chunks in file order and cuts the last one to size.
type sink[T any] struct {
	w                   io.Writer
	keep                func([]T) error
	bytesLeft, rowsLeft int64
	rows                int64
}

func (s *sink[T]) write(c *chunk[T]) error {
	last, _ := slices.BinarySearch(c.ends, int(min(s.bytesLeft, int64(len(c.data)))))
	rows := min(int64(last+1), s.rowsLeft)
	data := c.data[:c.ends[rows-1]]
	if _, err := s.w.Write(data); err != nil {
		return err
	}
	if s.keep != nil {
		if err := s.keep(c.facts[:rows]); err != nil {
			return err
		}
	}
	s.rows += rows
	s.rowsLeft -= rows
	s.bytesLeft -= int64(len(data))
	if s.rowsLeft == 0 || s.bytesLeft <= 0 {
		return errEnough
	}
	return nil
}
