package load

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
)

const (
	sortMemory = 64 << 20
	// sortWorkers is enough to keep up with the one goroutine that reads.
	sortWorkers = 2
)

// sorter orders rows by their primary key. A sorted value is the row's place, and
// then each value's length plus one, or zero for NULL, and its text.
type sorter struct {
	*extsort.Sorter
	job *job
	// wholeRows keeps the values, and not only the place.
	wholeRows bool
	// bare is the column whose text is the whole key and is not stored twice, or -1.
	bare int
	// total and largest measure the batches that addAll has seen.
	total, largest int
}

func (j *job) newSorter(wholeRows bool) *sorter {
	s := &sorter{Sorter: extsort.New(j.spill, sortMemory, sortWorkers), job: j, wholeRows: wholeRows, bare: -1, largest: 1}
	if c := j.columns[j.key[0]]; len(j.key) == 1 && c.Kind != column.Integer && c.Required {
		s.bare = j.key[0]
	}
	return s
}

// addAll adds a feed's rows, which the workers take in turn while it reads on.
func (s *sorter) addAll(ctx context.Context, f feed) error {
	group, ctx := errgroup.WithContext(ctx)
	var queues [sortWorkers]chan *batch.Rows
	spares := make(chan *batch.Rows, sortWorkers+1)
	for worker := range queues {
		queues[worker] = make(chan *batch.Rows)
		group.Go(func() error {
			for rows := range queues[worker] {
				if err := s.add(worker, rows); err != nil {
					return err
				}
				offer(spares, rows)
			}
			return nil
		})
	}
	group.Go(func() error {
		for _, queue := range queues {
			defer close(queue)
		}
		turn := 0
		return f.drain(ctx, batch.NewBuilder(s.job.width(), batch.Limits{Rows: 4096, Bytes: 256 << 10}, func(rows *batch.Rows) (*batch.Rows, error) {
			s.total, s.largest, turn = s.total+rows.Size(), max(s.largest, rows.Size()), turn+1
			return exchange(ctx, rows, queues[turn%sortWorkers], spares)
		}))
	})
	return group.Wait()
}

func (s *sorter) add(worker int, rows *batch.Rows) error {
	var key, value []byte
	for row, place := range rows.Places {
		first := row * rows.Width
		value = binary.AppendUvarint(value[:0], uint64(place))
		for i := 0; s.wholeRows && i < rows.Width; i++ {
			if text, present := rows.Value(first + i); !present {
				value = append(value, 0)
			} else if i != s.bare {
				value = append(binary.AppendUvarint(value, uint64(len(text)+1)), text...)
			}
		}
		key = s.keyOf(key, rows, first)
		if err := s.Add(worker, key, value); err != nil {
			return err
		}
	}
	return nil
}

// keyOf returns the key of the row whose first value has the given index. It may reuse the last row's key.
func (s *sorter) keyOf(key []byte, rows *batch.Rows, first int) []byte {
	if s.bare >= 0 {
		text, _ := rows.Value(first + s.bare)
		return text
	}
	key = key[:0]
	for _, i := range s.job.key {
		text, _ := rows.Value(first + i)
		key = s.job.columns[i].AppendKey(key, text)
	}
	return key
}

// ranges returns up to parts feeds, which cover the keys without overlap.
func (s *sorter) ranges(ctx context.Context, parts int) ([]feed, error) {
	ranges, err := s.Sort(ctx, parts)
	feeds := make([]feed, len(ranges))
	for i, sorted := range ranges {
		feeds[i] = func(_ context.Context, out *batch.Builder) error {
			return s.each(sorted, func(place batch.Place, values []byte) error {
				s.unpack(out, sorted.Key(), values)
				return out.EndRow(place)
			})
		}
	}
	return feeds, err
}

func (s *sorter) unpack(out *batch.Builder, key, values []byte) {
	for i := range s.job.columns {
		if i == s.bare {
			out.Add(key)
			continue
		}
		length, n := binary.Uvarint(values)
		if values = values[n:]; length == 0 {
			out.AddNull()
			continue
		}
		out.Add(values[:length-1])
		values = values[length-1:]
	}
}

// findDuplicate returns the error for a key that occurs twice, if one does.
func (s *sorter) findDuplicate(ctx context.Context) error {
	ranges, err := s.Sort(ctx, 1)
	if err != nil {
		return err
	}
	return s.each(ranges[0], func(batch.Place, []byte) error { return nil })
}

// each visits sorted rows, and stops at a key that equals the one before.
func (s *sorter) each(sorted *extsort.Rows, visit func(place batch.Place, values []byte) error) error {
	var lastKey []byte
	var last batch.Place
	for sorted.Next() {
		stored, n := binary.Uvarint(sorted.Value())
		place := batch.Place(stored)
		if last > 0 && bytes.Equal(sorted.Key(), lastKey) {
			return s.duplicate(min(place, last), max(place, last), lastKey)
		}
		lastKey, last = append(lastKey[:0], sorted.Key()...), place
		if err := visit(place, sorted.Value()[n:]); err != nil {
			return err
		}
	}
	return sorted.Err()
}

func (s *sorter) duplicate(first, second batch.Place, key []byte) error {
	var what []string
	for _, i := range s.job.key {
		what = append(what, s.job.columns[i].Name)
	}
	if s.bare >= 0 {
		what[0] += fmt.Sprintf(" = %.60q", key)
	}
	where := fmt.Sprint("line ", first.Line())
	if first.Input() != second.Input() {
		where += " of " + s.job.input.list().At(first.Input()).Name
	}
	return s.job.errorAt(second, fmt.Errorf("duplicate key (%s), as on %s; remove one of the two rows", strings.Join(what, ", "), where))
}
