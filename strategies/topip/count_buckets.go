// count=buckets: the textbook recipe. Lines are hashed into a thousand buckets on
// disk through a pool of writers, each bucket is counted in a map, and a heap
// merges the winners. It works in any memory, but writes out and reads back the
// text of every address, even when all would have fitted.
//
// A bucket is a chain of pieces in its writer's file rather than a file of its
// own: a thousand are too many to keep open, and closed ones would outlive a crash.

package topip

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

const (
	bucketCount   = 1024
	bucketWriters = 4
)

func countBuckets(ctx context.Context, j *job) (report, error) {
	// The buffers get a third of the memory. The maps get half, as the buffers may not be collected yet.
	share := j.budget.counting / int64(j.plan.Workers)
	c := bucketCounter{job: j, pieceSize: int(min(max(share/3/bucketCount, 256), 32<<10)), mapMemory: share / 2}
	set, err := c.fill(ctx, bucketWriters, j.plan.Workers, func(put func(worker int, text []byte) error) error {
		return j.scan(ctx, func(worker int, b *batch) error {
			return b.eachText(func(text []byte) error { return put(worker, text) })
		})
	})
	j.onRelease(set.close)
	return func(ctx context.Context, to *ranking) error {
		return j.each(ctx, bucketCount, func(_, bucket int) error { return c.count(ctx, set, bucket, to) })
	}, err
}

type bucketCounter struct {
	*job
	pieceSize int
	mapMemory int64
}

// A bucketSet is the buckets of one hash function. Bucket b lies in file b modulo their number.
type bucketSet struct {
	files  []*spill.File
	chains [bucketCount]spill.Chain
}

func (s *bucketSet) close() {
	for _, file := range s.files {
		file.Close()
	}
}

// A piece is lines on their way to a bucket.
type piece struct {
	bucket int
	data   []byte
}

// fill returns a new set with the lines that produce puts in it. The set must be closed, even after an error.
func (c bucketCounter) fill(ctx context.Context, writers, producers int, produce func(put func(producer int, text []byte) error) error) (*bucketSet, error) {
	set := new(bucketSet)
	for range writers {
		file, err := c.dir.Create()
		if err != nil {
			return set, err
		}
		set.files = append(set.files, file)
	}
	pool, failed := errgroup.WithContext(ctx)
	d := distributor{failed: failed, seed: maphash.MakeSeed(), pieceSize: c.pieceSize, open: make([][bucketCount][]byte, producers)}
	d.spare = make(chan []byte, 4*writers)
	for _, file := range set.files {
		queue := make(chan piece, 2)
		d.queues = append(d.queues, queue)
		pool.Go(func() error { return d.write(queue, file, set) })
	}
	err := produce(d.put)
	if err == nil {
		err = d.flush()
	}
	for _, queue := range d.queues {
		close(queue)
	}
	if writeErr := pool.Wait(); writeErr != nil {
		return set, writeErr
	}
	return set, err
}

// A distributor gathers each producer's lines into pieces, and queues those for the writers.
type distributor struct {
	failed    context.Context
	seed      maphash.Seed
	pieceSize int
	open      [][bucketCount][]byte // by producer
	queues    []chan piece
	spare     chan []byte
}

func (d *distributor) put(producer int, text []byte) error {
	bucket := int(maphash.Bytes(d.seed, text) % bucketCount)
	data := &d.open[producer][bucket]
	if *data == nil {
		select {
		case *data = <-d.spare:
		default:
			*data = make([]byte, spill.LinkSize, d.pieceSize)
		}
	}
	if *data = append(append(*data, text...), '\n'); len(*data)+longestText < d.pieceSize {
		return nil
	}
	return d.send(bucket, data)
}

func (d *distributor) send(bucket int, data *[]byte) error {
	select {
	case d.queues[bucket%len(d.queues)] <- piece{bucket, *data}:
		*data = nil
		return nil
	case <-d.failed.Done():
		return d.failed.Err()
	}
}

func (d *distributor) flush() error {
	for producer := range d.open {
		for bucket := range bucketCount {
			if data := &d.open[producer][bucket]; *data != nil {
				if err := d.send(bucket, data); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *distributor) write(queue <-chan piece, file *spill.File, set *bucketSet) error {
	for p := range queue {
		if err := set.chains[p.bucket].Append(file, p.data); err != nil {
			return err
		}
		select {
		case d.spare <- p.data[:spill.LinkSize]:
		default:
		}
	}
	return nil
}

// count ranks the addresses of one bucket. If they outgrow the map, it hashes them into buckets again.
func (c bucketCounter) count(ctx context.Context, set *bucketSet, bucket int, to *ranking) error {
	buf := make([]byte, c.pieceSize)
	eachLine := func(do func(text []byte) error) error {
		return set.chains[bucket].Each(set.files[bucket%len(set.files)], buf, func(data []byte) error {
			for line := range bytes.Lines(data) {
				if err := do(line[:len(line)-1]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	counts := newTextCounts(c.mapMemory)
	err := eachLine(counts.add)
	if err == nil {
		return counts.report(to)
	}
	if !errors.Is(err, ErrMemory) {
		return err
	}
	smaller, err := c.fill(ctx, 1, 1, func(put func(int, []byte) error) error {
		return eachLine(func(text []byte) error { return put(0, text) })
	})
	defer smaller.close()
	for bucket := 0; bucket < bucketCount && err == nil; bucket++ {
		err = c.count(ctx, smaller, bucket, to)
	}
	return err
}
