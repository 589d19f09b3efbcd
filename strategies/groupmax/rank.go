package groupmax

import (
	"cmp"
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/shortlist"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A ranking puts the winners in order, largest first.
type ranking struct {
	Result
	notation records.Notation
	sets     []*winners
	places   []place
}

func (r *ranking) at(p place) *winner { return r.sets[p.set()].at(refIn(p.where)) }

func (r *ranking) compare(a, b *winner) int {
	if a.nearest != b.nearest {
		return cmp.Compare(b.nearest, a.nearest)
	}
	return cmp.Or(r.notation.Compare(b.value(), a.value()), cmp.Compare(a.line, b.line))
}

// keepTop copies out the best n winners, so that a short result does not hold on to all the rest.
func (r *ranking) keepTop(n int) {
	best := shortlist.New(n, r.compare)
	for _, set := range r.sets {
		for _, w := range set.all() {
			best.Add(w)
		}
	}
	var kept winners
	for _, w := range best.Sorted() {
		kept.offer(0, new(w.entrant()), r.notation)
	}
	r.sets = []*winners{&kept}
}

// sort sets the places. It fails if a winning row is not valid text.
func (r *ranking) sort(ctx context.Context, plan blocks.Plan, in *records.Reader) error {
	starts := make([]int, len(r.sets)+1)
	for i, set := range r.sets {
		starts[i+1] = starts[i] + set.count
	}
	r.places = slab.Make[place](starts[len(r.sets)])
	invalid := make([][]int64, len(r.sets))
	err := plan.FanOut.Each(ctx, plan.Workers, len(r.sets), func(_, i int) error {
		places := r.places[starts[i]:starts[i]]
		for at, w := range r.sets[i].all() {
			p := place{descending(w.nearest), uint64(w.line), uint64(i)<<refBits | uint64(at)}
			if !records.Faithful(w.value(), w.nearest) {
				p.where |= blurredBit
			}
			places = append(places, p)
			if !in.ValidText(w.row()) {
				invalid[i] = append(invalid[i], w.line)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if lines := slices.Concat(invalid...); len(lines) > 0 {
		return &blocks.LineError{Input: in.Name(), Line: slices.Min(lines), Err: blocks.ErrEncoding}
	}
	sortPlaces(r.places, plan.Workers)
	r.sortTiesByDigits()
	return nil
}

// sortTiesByDigits orders the values that have the same nearest float64, where one of them is blurred.
func (r *ranking) sortTiesByDigits() {
	for rest := r.places; len(rest) > 0; {
		n, marks := 0, uint64(0)
		for ; n < len(rest) && rest[n].order == rest[0].order; n++ {
			marks |= rest[n].where
		}
		if marks&blurredBit != 0 {
			slices.SortFunc(rest[:n], func(a, b place) int { return r.compare(r.at(a), r.at(b)) })
		}
		rest = rest[n:]
	}
}

// rows yields the winners in order.
func (r *ranking) rows(yield func(Row) bool) {
	for i, p := range r.places {
		r.at(r.places[min(i+lookahead, len(r.places)-1)]).prefetch()
		if !yield(r.at(p).final()) {
			return
		}
	}
}
