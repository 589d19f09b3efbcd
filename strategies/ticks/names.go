package ticks

import (
	"bytes"
	"fmt"
	"math"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A name stands for a contract, exchange or trading day, alike for all workers and files.
type name = uint32

const (
	noName      name = 0
	invalidName name = math.MaxUint32
)

// names is the shared list of them. Workers come here once for each spelling that they meet.
type names struct {
	mu    sync.Mutex
	index *groups.Index
}

func newNames() *names {
	n := &names{index: groups.NewIndex()}
	n.index.ID(nil) // takes the number noName
	return n
}

func (n *names) number(text []byte) name {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.index.ID(bytes.TrimSpace(text))
}

func (n *names) spell(m minute) Minute {
	text := func(id name) string { return string(n.index.Key(id)) }
	return Minute{
		Time:   fmt.Sprintf("%02d:%02d", m.At.Clock/60, m.At.Clock%60),
		Volume: m.Volume, Instrument: text(m.At.Contract), Exchange: text(m.At.Exchange), Day: text(m.At.Day),
	}
}

// A nameCache is one worker's way to the shared names, free of locks once it is warm.
type nameCache struct {
	shared    *names
	spellings *groups.Index
	names     []name
	// exchanges holds the spelling of each contract's exchange when it was last seen, plus one.
	exchanges []uint32
}

// column returns the names in a column of a batch, in the array of found.
func (c *nameCache) column(b *records.Batch, column int, found []name) []name {
	// A trading day is nearly always the same throughout a batch, and then looked up once.
	fields, distinct := &b.Columns[column].Fields, b.Len
	if fields.Repeats(0, b.Len) == b.Len {
		distinct = 1
	}
	found = c.spellings.Append(found[:0], fields, distinct)
	c.learn(b)
	for row, spelling := range found {
		found[row] = c.names[spelling]
	}
	return repeat(found, b.Len)
}

// repeat extends found to n names with copies of itself.
func repeat(found []name, n int) []name {
	for len(found) < n {
		found = append(found, found[:min(len(found), n-len(found))]...)
	}
	return found
}

// exchange returns the name in one row. A contract seldom changes its exchange, so a comparison spares the look-up.
func (c *nameCache) exchange(b *records.Batch, row int, contract name) name {
	for int(contract) >= len(c.exchanges) {
		c.exchanges = append(c.exchanges, 0)
	}
	text, last := b.Columns[exchangeColumn].Text(row), &c.exchanges[contract]
	if *last == 0 || !bytes.Equal(text, c.spellings.Key(*last-1)) {
		*last = c.spellings.ID(text) + 1
		c.learn(b)
	}
	return c.names[*last-1]
}

// learn finds the names of the spellings that are new.
func (c *nameCache) learn(b *records.Batch) {
	for len(c.names) < c.spellings.Len() {
		id := invalidName
		if text := c.spellings.Key(uint32(len(c.names))); b.Reader().ValidText(text) {
			id = c.shared.number(text)
		}
		c.names = append(c.names, id)
	}
}
