package extsort

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"math"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

// exhausted follows the prefix of every key.
const exhausted prefix = math.MaxUint64

// Rows reads a range of sorted rows, in the manner of a [bufio.Scanner].
//
// It is a tournament between the runs. Each node of the tree holds the loser of
// its match, so replacing the winner replays one path, at one comparison a level.
type Rows struct {
	ctx     context.Context
	high    []byte
	cursors []cursor
	losers  []player
	winner  player
	count   uint
	err     error
}

// A player is a cursor, with the prefix of its key at hand.
type player struct {
	prefix prefix
	cursor int
}

// merge returns the rows of runs with low <= key < high. A nil high is no bound.
func merge(ctx context.Context, runs []*run, low, high []byte, memory int) *Rows {
	r := &Rows{ctx: ctx, high: high, losers: make([]player, len(runs))}
	for _, run := range runs {
		r.cursors = append(r.cursors, run.cursorBefore(low, min(memory/len(runs), mostWindow)))
	}
	r.winner = r.play(1, low)
	return r
}

// play holds the first matches under a node, and returns their winner.
func (r *Rows) play(node int, low []byte) player {
	if leaf := node - len(r.cursors); leaf >= 0 {
		for {
			if p := r.advance(leaf); p.prefix == exhausted || bytes.Compare(r.cursors[leaf].key, low) >= 0 {
				return p
			}
		}
	}
	a, b := r.play(2*node, low), r.play(2*node+1, low)
	if b.prefix < a.prefix || b.prefix == a.prefix && r.winsTie(b, a) {
		a, b = b, a
	}
	r.losers[node] = b
	return a
}

func (r *Rows) winsTie(a, b player) bool {
	return !a.prefix.whole() && bytes.Compare(r.cursors[a.cursor].key, r.cursors[b.cursor].key) < 0
}

func (r *Rows) advance(i int) player {
	c := &r.cursors[i]
	ok, err := c.advance()
	if err != nil {
		r.err = err
	}
	if !ok || r.high != nil && bytes.Compare(c.key, r.high) >= 0 {
		return player{exhausted, i}
	}
	return player{prefixOf(c.key), i}
}

// Next moves to the next row. It returns false at the end, and on an error or cancellation.
func (r *Rows) Next() bool {
	if r.count%1024 == 0 && r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.count++; r.count > 1 && r.winner.prefix != exhausted {
		winner := r.advance(r.winner.cursor)
		for node := (winner.cursor + len(r.cursors)) / 2; node > 0; node /= 2 {
			loser := r.losers[node]
			if loser.prefix == winner.prefix && r.winsTie(loser, winner) {
				winner, loser = loser, winner
			}
			if loser.prefix < winner.prefix { // on its own, this compiles to conditional moves
				winner, loser = loser, winner
			}
			r.losers[node] = loser
		}
		r.winner = winner
	}
	return r.winner.prefix != exhausted && r.err == nil
}

// Key returns the row's key, which is valid until the next call of Next.
func (r *Rows) Key() []byte { return r.cursors[r.winner.cursor].key }

// Value returns the row's value, which is valid until the next call of Next.
func (r *Rows) Value() []byte { return r.cursors[r.winner.cursor].value }

// Err returns what stopped Next, if it was not the end of the rows.
func (r *Rows) Err() error { return r.err }

// mergeTo writes runs to file as one.
func mergeTo(ctx context.Context, file *spill.File, runs []*run, memory int) (*run, error) {
	merged := &run{file: file}
	for _, r := range runs {
		merged.size += r.size
		merged.longest = max(merged.longest, r.longest)
	}
	merged.start = file.Reserve(merged.size)
	out := bufio.NewWriterSize(io.NewOffsetWriter(file, merged.start), mostWindow)
	rows := merge(ctx, runs, nil, nil, memory)
	for offset := int64(0); rows.Next(); {
		if offset > int64(len(merged.marks))*merged.size/marksPerBuffer {
			merged.mark(rows.Key(), place{offset: offset})
		}
		n, err := out.Write(appendRow(out.AvailableBuffer(), rows.Key(), rows.Value()))
		if err != nil {
			return nil, err
		}
		offset += int64(n)
	}
	if rows.Err() != nil {
		return nil, rows.Err()
	}
	return merged, out.Flush()
}
