package ticks

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// volumeLimit is where float64 stops telling whole numbers apart.
const volumeLimit = 1 << 53

// A label says whose minute it is, when, and where in the input it starts. The zero label is none.
type label struct {
	Position                records.Position
	Line                    int64
	Contract, Exchange, Day name
	File                    int32
	Clock                   uint16
}

func (l *label) isSet() bool { return l.Contract != noName }

// A bar sums up a contract's successive ticks in one minute. A block's edge may cut
// a minute into several bars. So does a running total that falls, or leaves zero.
type bar struct {
	At label
	// First is the first tick's volume. Close is the highest, or with PerTick the sum of all.
	First, Close int64
	// Rises counts the ticks whose volume is above that of the one before.
	Rises int64
}

// A barBuilder turns one worker's blocks into bars.
type barBuilder struct {
	options *Options
	names   nameCache

	bars []bar
	// latest holds the index of each contract's last bar. Entries left from earlier blocks are stale.
	latest []int

	contracts, days []name
	volumes         []float64
	clocks          []uint16
}

// barsOf returns a block's bars in the order in which they start. They last until the next call.
func (bb *barBuilder) barsOf(block *records.Block) []bar {
	bb.bars = bb.bars[:0]
	for b := range block.Batches() {
		if len(b.Columns) > instrumentColumn {
			bb.contracts = bb.names.column(b, instrumentColumn, bb.contracts)
		} else {
			bb.contracts = repeat(append(bb.contracts[:0], bb.names.shared.number([]byte(block.Reader.Name()))), b.Len)
		}
		if block.Has(dayColumn) {
			bb.days = bb.names.column(b, dayColumn, bb.days)
		} else {
			bb.days = repeat(append(bb.days[:0], noName), b.Len)
		}
		bb.volumes, _ = b.Floats(volumeColumn, bb.volumes)
		bb.clocks = slices.Grow(bb.clocks[:0], b.Len)[:b.Len]
		readClocks(&b.Columns[timeColumn].Fields, bb.clocks)
		for row := bb.extend(0); row < b.Len; row = bb.extend(row + 1) {
			bb.start(b, row)
		}
	}
	return bb.bars
}

// start begins a bar with a row, unless that is bad or has no volume.
func (bb *barBuilder) start(b *records.Batch, row int) {
	number, contract, day, clock := bb.volumes[row], bb.contracts[row], bb.days[row], bb.clocks[row]
	if math.IsNaN(number) {
		return
	}
	if !isVolume(number) || clock == invalidClock || contract == noName || max(contract, day) == invalidName {
		bb.reject(b, row)
		return
	}
	for int(contract) >= len(bb.latest) {
		bb.latest = append(bb.latest, 0)
	}
	bb.latest[contract] = len(bb.bars)
	at := label{b.Position(row), b.Line(row), contract, bb.names.exchange(b, row, contract), day, int32(b.Reader().Index), clock}
	bb.bars = append(bb.bars, bar{At: at, First: int64(number), Close: int64(number)})
}

// extend takes in the rows from row on that continue a bar, which most do, and returns the first that does not.
func (bb *barBuilder) extend(row int) int {
	n, perTick := len(bb.volumes), bb.options.PerTick
	volumes, contracts, days, clocks, latest, bars := bb.volumes, bb.contracts[:n], bb.days[:n], bb.clocks[:n], bb.latest, bb.bars
	for ; row < n; row++ {
		contract := contracts[row]
		if int(contract) >= len(latest) || latest[contract] >= len(bars) {
			break
		}
		b := &bars[latest[contract]]
		if (b.At.Contract^contract)|(b.At.Day^days[row])|name(b.At.Clock^clocks[row]) != 0 || !isVolume(volumes[row]) {
			break
		}
		volume := int64(volumes[row])
		if perTick {
			b.Close = sum(b.Close, volume)
			continue
		}
		// Each is negative if the total falls, leaves zero, or rises. Only the first two are rare enough for a branch.
		falls, leavesZero, rises := volume-b.Close, (b.Close-1)&-volume, b.Close-volume
		if falls|leavesZero < 0 {
			break
		}
		b.Close, b.Rises = volume, b.Rises-rises>>63
	}
	return row
}

// sum stops at the limit, so that no number of ticks can overflow it.
func sum(a, b int64) int64 { return min(a+b, volumeLimit) }

func isVolume(number float64) bool {
	return uint64(int64(number)) < volumeLimit && float64(int64(number)) == number
}

func (bb *barBuilder) reject(b *records.Batch, row int) {
	text := func(column int) string { return records.Excerpt(b.Columns[column].Text(row)) }
	switch {
	case bb.clocks[row] == invalidClock:
		b.Reject(row, timeColumn, fmt.Errorf("%s is not a time such as 09:00:01; if a spreadsheet cut off the hour, export the file again from its source", text(timeColumn)))
	case bb.contracts[row] == noName:
		b.Reject(row, instrumentColumn, errors.New("the tick names no contract"))
	case bb.contracts[row] == invalidName:
		b.Reject(row, instrumentColumn, blocks.ErrEncoding)
	case bb.days[row] == invalidName:
		b.Reject(row, dayColumn, blocks.ErrEncoding)
	default:
		b.Reject(row, volumeColumn, fmt.Errorf("%s is not a volume: a whole number, from 0 to below 2^53", text(volumeColumn)))
	}
}
