package topip

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A Partial holds the counts of a stretch of the input. Those of several stretches merge, also between machines.
type Partial struct {
	job    *job
	report report
	// merged takes over the counts at the first Merge.
	merged *groups.Grouper[*groups.Values[uint64]]
}

// stored is the summary of a [Partial] as it is written. The names of its fields are part of that format.
// A share holds, for each address, a byte with its length, its bytes, and its count as a varint.
type stored struct {
	Lines lineCounts
	Rows  records.Summary
}

// Close frees the memory and the temporary files.
func (p *Partial) Close() { p.job.release() }

// Result ranks the addresses, once the partial result covers the whole input.
// Line, if not nil, turns the line numbers of a stretch into those of its file.
func (p *Partial) Result(ctx context.Context, line func(int64) int64) (*Result, error) {
	j := p.job
	if line == nil {
		line = func(n int64) int64 { return n }
	}
	locate := func(s sample) Place { return Place{j.inputs.At(s.File).Name, line(s.Line)} }
	best, err := p.rank(ctx)
	if err != nil {
		return nil, err
	}
	defer best.memory.Free()
	j.summary.Renumber(line)
	if err := errors.Join(j.summary.Check(), j.checkLines(locate)); err != nil {
		return nil, err
	}
	result := &Result{
		Top: best.entries(), Counted: j.lines.Counted, Skipped: j.lines.Skipped, FirstSkipped: collect(j.lines.First, locate),
		TempBytes: max(j.dir.Peak(), j.tempBytes), Strategy: Strategies().Name(j.plan.Resolve(j.choice)), Notices: slices.Concat(j.notices(j.summary), j.fallback),
	}
	if result.Skipped > 0 {
		result.Notices = append(result.Notices, skippedNotice(result.Skipped, result.FirstSkipped, j.inputs.Len() > 1))
	}
	return result, nil
}

// rank ends the counting. The ranking's memory must be freed.
func (p *Partial) rank(ctx context.Context) (*ranking, error) {
	best, err := newRanking(p.job.K, p.job.budget.ranks)
	if err != nil {
		return nil, err
	}
	defer p.job.release()
	if err = p.report(ctx, best); err == nil {
		err = best.check()
	}
	if err != nil {
		best.memory.Free()
		return nil, err
	}
	return best, nil
}

// Write stores the partial result for [Partial.Merge], with the addresses split among the shares.
// Complete says that no other partial result holds these addresses, so that only the best are needed.
func (p *Partial) Write(ctx context.Context, summary io.Writer, shares []io.Writer, complete bool) error {
	writers := collect(shares, bufio.NewWriter)
	write := func(tallies []tally) error {
		for _, t := range tallies {
			w := writers[shareOf(t.Key, len(writers))]
			if _, err := w.Write(binary.AppendUvarint(t.Key.AppendSized(w.AvailableBuffer()), t.Count)); err != nil {
				return err
			}
		}
		return nil
	}
	var err error
	if complete {
		var best *ranking
		if best, err = p.rank(ctx); err == nil {
			err = write(best.top.Sorted())
			best.memory.Free()
		}
	} else {
		err = p.report(ctx, newDrain(write))
	}
	for i := 0; i < len(writers) && err == nil; i++ {
		err = writers[i].Flush()
	}
	if err != nil {
		return err
	}
	return gob.NewEncoder(summary).Encode(stored{p.job.lines, p.job.summary})
}

// shareOf is a hash that is the same in every process.
func shareOf(addr address.Addr, shares int) int {
	const golden = 0x9e3779b97f4a7c15
	return int((addr.Hi*golden>>32 ^ addr.Hi ^ addr.Lo) * golden >> 32 * uint64(shares) >> 32)
}

// Merge adds the summary, which may be nil, and any shares of another partial result.
func (p *Partial) Merge(ctx context.Context, summary io.Reader, shares []io.Reader) error {
	j := p.job
	if p.merged == nil {
		if err := p.startMerging(ctx); err != nil {
			return err
		}
	}
	if summary != nil {
		var s stored
		if err := gob.NewDecoder(summary).Decode(&s); err != nil {
			return fmt.Errorf("reading a partial result: %w", err)
		}
		j.lines.add(s.Lines)
		j.summary.Add(s.Rows)
	}
	return j.each(ctx, len(shares), func(worker, i int) error {
		in, tallies := bufio.NewReader(shares[i]), make([]tally, 0, drainBatch)
		for ctx.Err() == nil {
			t, err := readTally(in)
			if errors.Is(err, io.EOF) {
				return p.addMerged(worker, tallies)
			} else if err != nil {
				return fmt.Errorf("reading a partial result: %w", err)
			}
			if tallies = append(tallies, t); len(tallies) == cap(tallies) {
				if err, tallies = p.addMerged(worker, tallies), tallies[:0]; err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	})
}

// readTally returns [io.EOF] only between two tallies.
func readTally(in *bufio.Reader) (t tally, err error) {
	data, err := in.Peek(1 + 16 + binary.MaxVarintLen64)
	if len(data) == 0 || err != nil && !errors.Is(err, io.EOF) {
		return t, err
	}
	addr, size := address.CutSized(data)
	count, countSize := binary.Uvarint(data[size:])
	if size == 0 || countSize <= 0 {
		return t, groups.ErrDamaged
	}
	_, err = in.Discard(size + countSize)
	return tally{Key: addr, Count: count}, err
}

// startMerging moves the counts to package groups, whose rows can carry a count.
func (p *Partial) startMerging(ctx context.Context) error {
	j := p.job
	options := groups.Options{Workers: j.plan.Workers, Memory: j.budget.counting, TempDir: j.TempDir}
	merged, err := groups.New(options, groups.NewValues(0, func(into *uint64, from uint64) { *into += from }))
	if err != nil {
		return err
	}
	p.merged = merged
	err = p.report(ctx, newDrain(func(tallies []tally) error { return p.addMerged(0, tallies) }))
	j.release()
	j.onRelease(func() {
		j.tempBytes = max(j.tempBytes, merged.TempBytes())
		merged.Close()
	})
	j.limitHeap(j.budget.counting / 2)
	p.report = func(ctx context.Context, to *ranking) error {
		return merged.Each(ctx, func(_ int, part groups.Part[*groups.Values[uint64]]) error {
			return offerTo(to, func(r *ranker[address.Addr]) error {
				for i, count := range part.State.Of[:part.Len] {
					addr, _ := address.CutSized(part.Keys.Text(i))
					r.Offer(addr, count)
				}
				return nil
			})
		})
	}
	return err
}

func (p *Partial) addMerged(worker int, tallies []tally) error {
	keys := groups.Fields{Data: make([]byte, 0, 18*len(tallies)+address.Padding), Bounds: make([]uint32, 1, len(tallies)+1), Stride: 1}
	for _, t := range tallies {
		keys.Data = append(t.Key.AppendSized(keys.Data), 0)
		keys.Bounds = append(keys.Bounds, uint32(len(keys.Data)))
	}
	return p.merged.Add(worker, groups.Batch[*groups.Values[uint64]]{Keys: keys, Len: len(tallies), Update: func(counts *groups.Values[uint64], rows, ids []uint32) {
		for i, row := range rows {
			counts.Of[ids[i]] += tallies[row].Count
		}
	}})
}
