// keep=edges: blocks deliver their bars in file order, and each is scored as
// soon as the contract's next one begins. All that outlives a block is the minute
// that each contract has open at its edge. Delivery is serial, so blocks must
// be large enough to hold many ticks for each bar. A file that is read beside
// an earlier one keeps edges of its own until that one is done.

package ticks

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/records"
)

type edgeKeeper struct {
	contracts []history
	scores    *scores
	workers   int
	spare     sync.Pool // of *[]bar

	mu    sync.Mutex
	ahead map[int]*fileAhead // by the file's index
}

// A fileAhead holds what a file gave while earlier ones were still being read. It may have few of all the contracts.
type fileAhead struct {
	contracts map[name]*history
	scores    *scores
}

func newEdgeKeeper(plan records.Plan, options *Options) keeper {
	return &edgeKeeper{
		scores: newScores(options), workers: plan.Workers, ahead: map[int]*fileAhead{},
		spare: sync.Pool{New: func() any { return new([]bar) }},
	}
}

func (k *edgeKeeper) blockSize(fileSize int64, mapped bool) int {
	const least, most, each = 1 << 20, 4 << 20, 16
	if mapped {
		return int(min(max(fileSize/int64(each*k.workers), least), most)) &^ (least - 1)
	}
	return least // a block that is copied must stay in the cache
}

func (k *edgeKeeper) add(_ int, block *records.Block, bars []bar) error {
	copied := k.spare.Get().(*[]bar)
	*copied = append((*copied)[:0], bars...)
	file := block.Reader.Index
	deliver := func(earlierDone bool) {
		if earlierDone {
			k.addInOrder(file, *copied)
		} else {
			k.fileAhead(file).add(*copied)
		}
		k.spare.Put(copied)
	}
	if k.tooManyAhead() {
		return block.Later(func() { deliver(true) })
	}
	return block.LaterInFile(deliver)
}

func (k *edgeKeeper) addInOrder(file int, bars []bar) {
	k.catchUp(file)
	for i := range bars {
		historyOf(&k.contracts, bars[i].At.Contract).add(&bars[i], k.scores)
	}
}

func (f *fileAhead) add(bars []bar) {
	for i := range bars {
		h := f.contracts[bars[i].At.Contract]
		if h == nil {
			h = new(history)
			f.contracts[bars[i].At.Contract] = h
		}
		h.add(&bars[i], f.scores)
	}
}

// tooManyAhead bounds the memory of small files that follow a large one.
func (k *edgeKeeper) tooManyAhead() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.ahead) > 2*k.workers
}

func (k *edgeKeeper) fileAhead(file int) *fileAhead {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.ahead[file] == nil {
		k.ahead[file] = &fileAhead{map[name]*history{}, newScores(k.scores.options)}
	}
	return k.ahead[file]
}

// catchUp appends the files that were read ahead, up to and with the last one.
func (k *edgeKeeper) catchUp(last int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, file := range slices.Sorted(maps.Keys(k.ahead)) {
		if file > last {
			return
		}
		next := k.ahead[file]
		for contract, h := range next.contracts {
			historyOf(&k.contracts, contract).append(h, k.scores)
		}
		k.scores.merge(next.scores.best.Sorted(), next.scores.otherwise, next.scores.trends)
		delete(k.ahead, file)
	}
}

func (k *edgeKeeper) finish(context.Context) ([]history, *scores, error) {
	k.catchUp(math.MaxInt)
	return k.contracts, k.scores, nil
}
