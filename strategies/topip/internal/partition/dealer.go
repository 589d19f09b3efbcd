package partition

import (
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A dealer is one worker's way of adding keys to a set. It has a page open for each partition.
type dealer[K address.Key] struct {
	set  *set
	desk *desk
	// next holds the index at which each partition's next key goes, with all the
	// pages seen as one array of keys. At the edge of a page, there is no room.
	next [ways]int
}

func (d *dealer[K]) keySize() int { return int(unsafe.Sizeof(*new(K))) }

func (d *dealer[K]) deal(keys []K) error {
	for {
		dealt, full := d.dealUntilFull(keys)
		if keys = keys[dealt:]; len(keys) == 0 {
			return nil
		}
		if err := d.storePage(full); err != nil {
			return err
		}
		space := d.set.space
		space.mu.Lock()
		at := int(space.take()) * space.pageSize / d.keySize()
		space.mu.Unlock()
		slab.As[K](space.pages)[at], d.next[full], keys = keys[0], at+1, keys[1:]
	}
}

// dealUntilFull stops at a key whose partition has no room. With no call in the loop, all of it stays in registers.
func (d *dealer[K]) dealUntilFull(keys []K) (dealt, full int) {
	memory, edge := slab.As[K](d.set.space.pages), d.set.space.pageSize/d.keySize()-1
	seed, parts := d.set.seed, len(d.set.parts)
	for i, key := range keys {
		part := pick(address.Hash(key, seed), parts) & (ways - 1)
		at := d.next[part]
		if at&edge == 0 {
			return i, part
		}
		memory[at] = key
		d.next[part] = at + 1
	}
	return len(keys), 0
}

// storePage hands a partition its open page, if there is one.
func (d *dealer[K]) storePage(part int) error {
	end, size := d.next[part]*d.keySize(), d.set.space.pageSize
	if end == 0 {
		return nil
	}
	d.next[part] = 0
	number := (end - 1) / size
	return d.set.store(d.desk, part, page{uint32(number), uint32(end - number*size)})
}

// finish hands over all the open pages.
func (d *dealer[K]) finish() error {
	for part := range d.set.parts {
		if err := d.storePage(part); err != nil {
			return err
		}
	}
	return nil
}
