package groups

import (
	"encoding/binary"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	maxPageSize = 8 << 10
	// batchRows is how many groups are encoded, or merged, at a time.
	batchRows = 512
)

// partitions holds the groups that have left their shards, by the hash of their keys. It takes no memory until one does.
type partitions struct {
	dir    *spill.Dir
	memory int64
	// parts may be lowered until the first writer is asked for.
	parts int

	once    sync.Once
	err     error
	store   *partition.Store
	set     *partition.Set
	seed    *vector.Seed
	writers []*writer
}

func (p *partitions) writer(worker int) (*writer, error) {
	p.once.Do(func() {
		if p.store, p.err = partition.NewStore(p.dir, p.memory-p.memory/8, len(p.writers), partition.MaxParts, maxPageSize); p.err == nil {
			p.store.LongRoom, p.set, p.seed = int(p.memory/8), p.store.NewSet(p.parts), vector.NewSeed()
		}
	})
	if p.err == nil && p.writers[worker] == nil {
		p.writers[worker] = newWriter(p.store, p.set, p.seed, worker)
	}
	return p.writers[worker], p.err
}

// spare returns the memory that the filled partitions will not need, even if all are split.
func (p *partitions) spare() int64 {
	if p.set == nil {
		return 0
	}
	spare := p.memory - int64(len(p.writers)*partition.MaxParts*p.store.PageSize)
	for part := range p.set.Parts() {
		spare -= 2 * p.set.Size(part)
	}
	return max(spare, 0)
}

func (p *partitions) close() {
	if p.set != nil {
		p.store.Close()
	}
}

// A writer is one worker's way of adding groups to a set. It has a page open for each partition.
//
// A group is stored as the lengths of its key and its state, as varints, and then the two.
type writer struct {
	store  *partition.Store
	set    *partition.Set
	seed   *vector.Seed
	worker int
	pages  []vector.Page
	hashes []uint32
}

func newWriter(store *partition.Store, set *partition.Set, seed *vector.Seed, worker int) *writer {
	return &writer{store: store, set: set, seed: seed, worker: worker, pages: make([]vector.Page, set.Parts())}
}

func (w *writer) write(keys, states Fields, n int) error {
	w.hashes = resized(w.hashes, n)
	kernels.Hash(keys, w.seed, w.hashes)
	for i := 0; i < n; i++ {
		if i += kernels.Scatter(w.store.Memory, w.pages, w.hashes[i:], keys.From(i), states.From(i)); i == n {
			break
		}
		if err := w.writeOne(partition.Pick(w.hashes[i], len(w.pages)), keys.Text(i), states.Text(i)); err != nil {
			return err
		}
	}
	return nil
}

// writeOne takes the groups that the kernel leaves: long ones, and those that need a new page.
func (w *writer) writeOne(part int, key, state []byte) error {
	page, size := &w.pages[part], 2*binary.MaxVarintLen16+len(key)+len(state)
	if size > w.store.PageSize {
		return w.set.PutLong(w.worker, part, appendLengths(nil, key, state), key, state)
	}
	if page.Next+size+vector.ScatterSlack > page.End {
		if err := w.closePage(part); err != nil {
			return err
		}
		page.Next = w.store.Take()
		page.End = page.Next + w.store.PageSize
	}
	page.Next = len(appendGroup(w.store.Memory[:page.Next], key, state))
	return nil
}

func appendGroup(to, key, state []byte) []byte {
	return append(append(appendLengths(to, key, state), key...), state...)
}

func appendLengths(to, key, state []byte) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(to, uint64(len(key))), uint64(len(state)))
}

func (w *writer) closePage(part int) error {
	page := w.pages[part]
	if page.End == 0 {
		return nil
	}
	w.pages[part] = vector.Page{}
	start := page.End - w.store.PageSize
	return w.set.Put(w.worker, part, start, page.Next-start)
}

func (w *writer) close() error {
	for part := range w.pages {
		if err := w.closePage(part); err != nil {
			return err
		}
	}
	return nil
}

// A decoder finds the groups in what a [writer] stored.
type decoder struct{ bounds [4 * batchRows]uint32 }

// decode hands do the keys and states in data, some at a time.
func (d *decoder) decode(data []byte, do func(keys, states Fields, n int) error) error {
	for at := 0; at < len(data); {
		n := 0
		for ; n < batchRows && at < len(data); n++ {
			keyLength, stateLength := uint64(data[at]), uint64(data[at+1])
			key := at + 2
			if keyLength|stateLength >= 0x80 {
				var first, second int
				keyLength, first = binary.Uvarint(data[at:])
				stateLength, second = binary.Uvarint(data[at+first:])
				key = at + first + second
			}
			state := key + int(keyLength)
			at = state + int(stateLength)
			bounds := (*[4]uint32)(d.bounds[4*n:])
			bounds[0], bounds[1], bounds[2], bounds[3] = uint32(key), uint32(state+1), uint32(state), uint32(at+1)
		}
		if err := do(Fields{Data: data, Bounds: d.bounds[:], Stride: 4}, Fields{Data: data, Bounds: d.bounds[2:], Stride: 4}, n); err != nil {
			return err
		}
	}
	return nil
}
