package ticks

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/keyindex"
	"github.com/bulkbench/bulkbench/strategies/records"
)

const (
	// volumeLimit is where float64 stops telling whole numbers apart.
	volumeLimit = 1 << 53
	// lineBits is the part of a position that holds the line. The file's number lies above.
	lineBits = 40
)

// A place says whose minute it is, when, and where in the input it starts.
type place struct {
	position                int64
	contract, exchange, day name
	clock                   uint16
}

// A run is a contract's successive ticks in one minute, or the part of them in one block.
type run struct {
	place
	first, close int64
}

// A former turns one worker's blocks into runs.
type former struct {
	layout
	names nameCache
	file  int64

	runs []run
	// latest holds each contract's last run in this block. An entry left from an earlier block points astray.
	latest []int

	contracts, days []name
	volumes         []float64
	clocks          []uint16
}

func newFormer(in *records.Reader, found layout, shared *names, file int) *former {
	return &former{layout: found, names: nameCache{shared: shared, in: in, spellings: keyindex.New()}, file: int64(file) << lineBits}
}

// runsOf returns a block's runs in the order in which they start. They last until the next call.
func (f *former) runsOf(block *records.Block) []run {
	f.runs = f.runs[:0]
	for b := range block.Batches() {
		f.contracts = f.names.column(b, instrumentColumn, f.contracts)
		f.days = f.names.column(b, f.day, f.days)
		f.volumes, _ = b.Numbers(volumeColumn, f.notation, f.volumes)
		f.clocks = slices.Grow(f.clocks[:0], b.Len)[:b.Len]
		readClocks(&b.Columns[timeColumn].Fields, f.clocks)
		f.add(b)
	}
	return f.runs
}

func (f *former) add(b *records.Batch) {
	for row := 0; ; row++ {
		if row = f.extend(row); row == b.Len {
			return
		}
		number, contract, day, clock := f.volumes[row], f.contracts[row], f.days[row], f.clocks[row]
		if math.IsNaN(number) {
			continue
		}
		if !isVolume(number) || clock == invalidClock || contract == noName || max(contract, day) == invalidName {
			f.reject(b, row)
			continue
		}
		for int(contract) >= len(f.latest) {
			f.latest = append(f.latest, 0)
		}
		f.latest[contract] = len(f.runs)
		exchange := f.names.field(b, f.exchange, row)
		f.runs = append(f.runs, run{place{f.file | b.Line(row), contract, exchange, day, clock}, int64(number), int64(number)})
	}
}

// extend takes in the rows from row on that continue a run, which most do, and returns the first that does not.
func (f *former) extend(row int) int {
	n := len(f.volumes)
	volumes, contracts, days, clocks, latest, runs := f.volumes, f.contracts[:n], f.days[:n], f.clocks[:n], f.latest, f.runs
	for ; row < n; row++ {
		contract := contracts[row]
		if int(contract) >= len(latest) || latest[contract] >= len(runs) {
			break
		}
		r := &runs[latest[contract]]
		if (r.contract^contract)|(r.day^days[row])|name(r.clock^clocks[row]) != 0 || !isVolume(volumes[row]) {
			break
		}
		r.close = max(r.close, int64(volumes[row]))
	}
	return row
}

func isVolume(number float64) bool {
	return uint64(int64(number)) < volumeLimit && float64(int64(number)) == number
}

func (f *former) reject(b *records.Batch, row int) {
	text := func(column int) string { return records.Excerpt(b.Columns[column].Text(row)) }
	switch {
	case f.clocks[row] == invalidClock:
		b.Reject(row, timeColumn, fmt.Errorf("%s is not a time such as 09:00:01; if a spreadsheet cut off the hour, export the file again from its source", text(timeColumn)))
	case f.contracts[row] == noName:
		b.Reject(row, instrumentColumn, errors.New("the tick names no contract"))
	case f.contracts[row] == invalidName:
		b.Reject(row, instrumentColumn, blocks.ErrEncoding)
	case f.days[row] == invalidName:
		b.Reject(row, f.day, blocks.ErrEncoding)
	default:
		b.Reject(row, volumeColumn, fmt.Errorf("%s is not a volume: a whole number, from 0 to below 2^53", text(volumeColumn)))
	}
}
