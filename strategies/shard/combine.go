package shard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// ErrMissing matches the error of a job of which some shards have not finished.
var ErrMissing = errors.New("shards are missing")

// Stored describes the partial results in a store.
type Stored struct {
	Label Label
	Count int
	// Started and Finished span the work of all shards, by their own clocks. Busy adds up their times.
	Started, Finished time.Time
	Busy              time.Duration
}

// Inspect describes the job whose partial results a store holds. A count of zero takes the number of shards from the store.
func Inspect(ctx context.Context, store Store, count int) (Stored, error) {
	headers, err := readHeaders(ctx, store, count)
	if err != nil {
		return Stored{}, err
	}
	s := Stored{Label: headers[0].Label, Count: len(headers), Started: headers[0].Started}
	for _, h := range headers {
		if h.Started.Before(s.Started) {
			s.Started = h.Started
		}
		if h.Finished.After(s.Finished) {
			s.Finished = h.Finished
		}
		s.Busy += h.Finished.Sub(h.Started)
	}
	return s, nil
}

// Combine merges the partial results of count shards, and finishes the task. Call done once the result has been used.
func (j Job[R]) Combine(ctx context.Context, count int) (result R, done func(), err error) {
	partial, h, err := j.merge(ctx, count, Shard{1, 1})
	if err != nil {
		return result, nil, err
	}
	if result, err = partial.Result(ctx, h.Lines.trueLine); err != nil {
		partial.Close()
		return result, nil, err
	}
	return result, partial.Close, nil
}

// CombineShare is one shard of the work of [Job.Combine]: it merges a share of the groups
// from the partial results of count shards. It writes to another store, to be combined in turn.
func (j Job[R]) CombineShare(ctx context.Context, count int, share Shard, to Store) error {
	if err := share.Validate(); err != nil {
		return err
	}
	if share.Count > Shares {
		return option.Invalidf("combining has at most %d shards", Shares)
	}
	started := time.Now()
	partial, h, err := j.merge(ctx, count, share)
	if err != nil {
		return err
	}
	defer partial.Close()
	h.Label, h.Shard, h.Through, h.Started = j.Label, share, share.Index, started
	return save(ctx, to, h, partial, true)
}

// merge returns a share of all groups, with a header that holds the inputs' digest and the shards' first lines.
func (j Job[R]) merge(ctx context.Context, count int, share Shard) (_ Partial[R], merged header, err error) {
	headers, err := readHeaders(ctx, j.Store, count)
	if err != nil {
		return nil, merged, err
	}
	partial, all, err := j.empty(ctx)
	if err != nil {
		return nil, merged, err
	}
	defer func() {
		if err != nil {
			partial.Close()
		}
	}()
	if err := j.checkAll(headers, all); err != nil {
		return nil, merged, err
	}
	merged = header{Digest: all.digest(), Lines: headers[0].Lines}
	if merged.Lines == nil {
		if headers, merged.Lines, err = j.joinSeams(ctx, headers); err != nil {
			return nil, merged, err
		}
	}
	for i, h := range headers {
		// Each share of an earlier combining has the whole summary.
		if err := j.mergeFile(ctx, partial, h, share, h.Lines == nil || i == 0); err != nil {
			return nil, merged, err
		}
	}
	return partial, merged, nil
}

func (j Job[R]) checkAll(headers []header, all inputs) error {
	now := map[string]input{}
	for _, in := range all {
		now[in.Name] = in
	}
	for _, h := range headers {
		if err := h.changedInput(now); err != nil {
			return err
		}
	}
	for _, h := range headers {
		if err := h.check(j.Label, all); err != nil {
			return err
		}
		if !slices.Equal(h.Lines, headers[0].Lines) {
			return fmt.Errorf("%s %w than %s: they were not made from the same shards", h.name(), ErrOtherJob, headers[0].name())
		}
	}
	return nil
}

// joinSeams returns partial results that cover each record once, and the true first line of each shard.
// A shard is read again if it failed, or does not start where the one before it ends.
func (j Job[R]) joinSeams(ctx context.Context, headers []header) (joined []header, lines firstLines, err error) {
	lines = make(firstLines, 1+len(headers))
	var (
		at   cut
		line int64
	)
	for index := 1; index <= len(headers); {
		h := headers[index-1]
		if lines[index] = line; h.Failed || h.From != at {
			if h, err = j.readAgain(ctx, h.Shard, at, line); err != nil {
				return nil, nil, err
			}
		}
		if h.To != at {
			at, line = h.To, lines.trueLine(h.EndLine)
		}
		joined, index = append(joined, h), h.Through+1
	}
	return joined, lines, nil
}

// readAgain scans a shard from a cut that is known to be right, on a known line, so any fault
// that it meets is real. While it ends inside quotes, it takes in more of the shards that follow.
func (j Job[R]) readAgain(ctx context.Context, shard Shard, from cut, line int64) (header, error) {
	for more := 0; ; more = 2*more + 1 {
		h := header{Label: j.Label, Shard: shard, Through: min(shard.Index+more, shard.Count), Started: time.Now()}
		part := &Part{ctx: ctx, line: line, choose: func(all inputs) (cut, cut, error) {
			to, err := all.cutAfter(ctx, h.Through, shard.Count)
			return from, later(from, to), err
		}}
		partial, err := j.Scan(ctx, part)
		if errors.Is(err, blocks.ErrRangeInQuotes) && h.Through < shard.Count {
			continue
		}
		if err != nil {
			return h, err
		}
		h = h.of(part)
		err = save(ctx, j.Store, h, partial, false)
		partial.Close()
		return h, err
	}
}

func (j Job[R]) mergeFile(ctx context.Context, partial Partial[R], h header, share Shard, withSummary bool) error {
	file, err := openPartial(ctx, j.Store, h.Shard)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Failed || file.Digest != h.Digest || file.From != h.From || file.To != h.To || file.EndLine != h.EndLine ||
		!slices.Equal(file.Label.Options, h.Label.Options) {
		return fmt.Errorf("%s was replaced while it was being combined; combine again", file.name())
	}
	var (
		summary io.Reader
		shares  []io.Reader
		streams []*streamReader
	)
	open := func(number int) io.Reader {
		streams = append(streams, file.stream(number))
		return streams[len(streams)-1]
	}
	if withSummary {
		summary = open(0)
	}
	for number := share.Index; number <= Shares; number += share.Count {
		shares = append(shares, open(number))
	}
	err = partial.Merge(ctx, summary, shares)
	for _, stream := range streams {
		err = cmp.Or(stream.err, err) // This one names the file and the remedy.
	}
	return err
}

// readHeaders returns the header of each of a job's shards, in order.
func readHeaders(ctx context.Context, store Store, count int) ([]header, error) {
	stored, err := storedShards(ctx, store)
	if err != nil {
		return nil, err
	}
	if count == 0 {
		if count, err = onlyCount(store, stored); err != nil {
			return nil, err
		}
	}
	present := map[Shard]bool{}
	for _, shard := range stored {
		present[shard] = true
	}
	var missing []int
	for index := 1; index <= count; index++ {
		if !present[Shard{index, count}] {
			missing = append(missing, index)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%w from %s: %s of %d; run them, and combine again", ErrMissing, store, Ranges(missing), count)
	}
	headers := make([]header, count)
	for i := range headers {
		if headers[i], err = readHeader(ctx, store, Shard{i + 1, count}); err != nil {
			return nil, err
		}
		headers[i].Frames = [1 + Shares][]frame{} // Those of thousands of shards would add up.
	}
	return headers, nil
}

func onlyCount(store Store, stored []Shard) (int, error) {
	if len(stored) == 0 {
		return 0, fmt.Errorf("%s holds no partial results; name the folder that the shards wrote to", store)
	}
	for _, other := range stored {
		if other.Count != stored[0].Count {
			return 0, fmt.Errorf("%s holds the partial results of two jobs, of %d and of %d shards; remove those of one", store, stored[0].Count, other.Count)
		}
	}
	return stored[0].Count, nil
}

// Ranges writes ascending numbers as in "1-4,7".
func Ranges(numbers []int) string {
	var ranges []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		text := strconv.Itoa(numbers[0])
		if n > 2 {
			text += "-" + strconv.Itoa(numbers[n-1])
		} else {
			n = 1
		}
		ranges, numbers = append(ranges, text), numbers[n:]
	}
	return strings.Join(ranges, ",")
}
