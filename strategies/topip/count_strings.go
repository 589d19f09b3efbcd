// count=strings: one map from an address's text to its count, as most people first
// write it. A line's text is looked up as it stands, and parsed only if it is not there.
// Each distinct address costs an allocation and about a hundred bytes, and a
// look-up misses the cache twice: at the slot, and at the text.

package topip

import (
	"context"
	"net/netip"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func countStrings(ctx context.Context, j *job) (report, error) {
	var mu sync.Mutex
	all := newTextCounts(j.budget.counting)
	j.countKnown = func(text []byte, starts, unknown []uint32) []uint32 {
		mu.Lock()
		defer mu.Unlock()
		for i, start := range starts {
			if count := all.counts[string(address.UpToBlank(text[start:]))]; count != nil {
				*count++
			} else {
				unknown = append(unknown, uint32(i))
			}
		}
		return unknown
	}
	err := j.scan(ctx, func(_ int, b *batch) error {
		mu.Lock()
		defer mu.Unlock()
		return b.eachText(all.add)
	})
	return func(_ context.Context, to *ranking) error { return all.report(to) }, err
}

// eachText hands do the standard spelling of each address, so that all the others count as one.
func (b *batch) eachText(do func(text []byte) error) error {
	text := make([]byte, 0, longestText)
	for _, number := range b.v4 {
		if err := do(address.From4(number).NetIP().AppendTo(text)); err != nil {
			return err
		}
	}
	for _, addr := range b.v6 {
		if err := do(addr.NetIP().AppendTo(text)); err != nil {
			return err
		}
	}
	return nil
}

const longestText = len("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")

// textCounts holds pointers because counts[string(text)]++ would copy the text
// on every line, where a look-up alone does not.
type textCounts struct {
	counts map[string]*uint64
	meter  meter
}

func newTextCounts(memory int64) *textCounts {
	return &textCounts{counts: map[string]*uint64{}, meter: meter{limit: memory}}
}

func (t *textCounts) add(text []byte) error {
	if count := t.counts[string(text)]; count != nil {
		*count++
		return nil
	}
	t.counts[string(text)] = new(uint64(1))
	const slot, count, rounding = 24, 8, 8
	return t.meter.charge(entryCost(slot) + count + len(text) + rounding)
}

func (t *textCounts) report(to *ranking) error {
	return offerTo(to, func(r *ranker[address.Addr]) error {
		for text, count := range t.counts {
			if *count >= r.Bar() {
				r.Offer(address.From16(netip.MustParseAddr(text).As16()), *count)
			}
		}
		return nil
	})
}
