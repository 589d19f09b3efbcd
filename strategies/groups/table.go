package groups

import (
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

// Tables is the axis of how workers get from a key to its group.
var Tables = axis.Of[NewTable]{Name: "table", Values: []axis.Value[NewTable]{
	{Name: "locked", Impl: newLockedTable},
	{Name: "sharded", Impl: newShardedTable},
	{Name: "private", Impl: newPrivateTable},
	{Name: "open", Impl: newOpenTable},
	{Name: "hybrid", Impl: newHybridTable},
}}

// NewTable is a value of the [Tables] axis. It makes its shards with newShard,
// whose second argument is how many of them share the memory.
type NewTable func(workers int, newShard func(Numbering, int) *Shard) Table

// A Table decides which [Shard] each row goes to, and keeps two workers from using one at once.
type Table interface {
	// Add enters rows. Calls overlap if their workers differ.
	Add(worker int, rows Rows) error
}

// Rows are some rows of a batch, on their way to a [Shard].
type Rows struct {
	// Keys holds their keys, and Numbers their places in the batch.
	Keys    Fields
	Numbers []uint32

	update func(state State, rows, ids []uint32)
	reject func(row int)
}

// A Shard holds some groups: their keys and their state. A key may be in several shards,
// which are merged at the end. A shard that outgrows its memory empties itself into the partitions.
type Shard struct {
	numbering Numbering
	state     State
	limit     int
	out       *partitions
	ids       []uint32

	// rows counts those entered since the shard was last empty.
	rows int
	// peak is the largest size at which it has been emptied.
	peak int
	// invalid says that a key is not UTF-8, in a job that wants text.
	invalid bool
}

// Add finds the group of each row, and has the job update its state.
func (s *Shard) Add(worker int, rows Rows) error {
	if s.enter(rows); s.size() > s.limit {
		return s.flush(worker)
	}
	return nil
}

func (s *Shard) enter(rows Rows) {
	keys := s.numbering.Keys()
	checked := len(keys.Buffer)
	s.ids = s.numbering.Append(s.ids[:0], &rows.Keys, len(rows.Numbers))
	s.state.Grow(keys.Len())
	s.rows += len(s.ids)
	// Checking the new keys is enough until one fails.
	if s.invalid = s.invalid || rows.reject != nil && !utf8.Valid(keys.Buffer[checked:]); s.invalid {
		rows.Numbers = s.rejectInvalid(rows)
	}
	rows.update(s.state, rows.Numbers, s.ids)
}

// pass sends rows to the partitions, each as a group of its own. The shard must be empty, and stays so.
func (s *Shard) pass(worker int, rows Rows) error {
	n := len(rows.Numbers)
	if rows.reject != nil && !rows.Keys.AllUTF8(n) {
		s.enter(rows)
		return s.flush(worker)
	}
	w, err := s.out.writer(worker)
	if err != nil {
		return err
	}
	s.ids = resized(s.ids, n)
	for i := range s.ids {
		s.ids[i] = uint32(i)
	}
	defer s.state.Reset()
	s.state.Grow(n)
	rows.update(s.state, rows.Numbers, s.ids)
	return w.write(rows.Keys, s.state.Encode(0, n), n)
}

// rejectInvalid returns the rows whose keys are UTF-8, and leaves only their ids.
func (s *Shard) rejectInvalid(rows Rows) []uint32 {
	valid := make([]uint32, 0, len(s.ids))
	for i, row := range rows.Numbers {
		if utf8.Valid(rows.Keys.Text(i)) {
			s.ids[len(valid)] = s.ids[i]
			valid = append(valid, row)
		} else {
			rows.reject(int(row))
		}
	}
	s.ids = s.ids[:len(valid)]
	return valid
}

func (s *Shard) len() int  { return s.numbering.Keys().Len() }
func (s *Shard) size() int { return s.numbering.Size() + s.state.Size() }

// flush empties the shard into the partitions.
func (s *Shard) flush(worker int) error {
	if s.len() == 0 {
		return nil
	}
	w, err := s.out.writer(worker)
	if err != nil {
		return err
	}
	return s.flushTo(w)
}

func (s *Shard) flushTo(w *writer) error {
	defer s.reset()
	return s.encode(w.write)
}

// encode hands do the keys and states of the groups, some at a time. It leaves out those of rejected keys.
func (s *Shard) encode(do func(keys, states Fields, n int) error) error {
	keys, step := s.numbering.Keys().Fields(), batchRows
	if s.invalid {
		step = 1
	}
	for from := 0; from < s.len(); from += step {
		if s.invalid && !utf8.Valid(keys.Text(from)) {
			continue
		}
		to := min(from+step, s.len())
		if err := do(keys.From(from), s.state.Encode(from, to), to-from); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shard) reset() {
	s.peak = max(s.peak, s.size())
	s.numbering.Reset()
	s.state.Reset()
	s.rows, s.invalid = 0, false
}
