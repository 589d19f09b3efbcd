package ticks

import (
	"errors"
	"fmt"
	"math"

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
	names  nameCache
	clocks clockReader
	file   int64

	runs []run
	// latest holds each contract's last run in this block. An entry left from an earlier block points astray.
	latest []int

	contracts, exchanges, days []name
	volumes                    []float64
}

func newFormer(in *records.Reader, found layout, shared *names, file int) *former {
	return &former{layout: found, names: nameCache{shared: shared, in: in, spellings: keyindex.New()}, file: int64(file) << lineBits}
}

// runsOf returns a block's runs in the order in which they start. They last until the next call.
func (f *former) runsOf(block *records.Block) []run {
	f.runs = f.runs[:0]
	for b := range block.Batches() {
		f.contracts = f.names.column(b, instrumentColumn, f.contracts)
		f.exchanges = f.names.column(b, f.exchange, f.exchanges)
		f.days = f.names.column(b, f.day, f.days)
		f.volumes, _ = b.Numbers(volumeColumn, f.notation, f.volumes)
		f.add(b)
	}
	return f.runs
}

func (f *former) add(b *records.Batch) {
	times := &b.Columns[timeColumn]
	for row, number := range f.volumes {
		if math.IsNaN(number) {
			continue
		}
		contract, exchange, day, volume := f.contracts[row], f.exchanges[row], f.days[row], int64(number)
		clock, timeOK := f.clocks.read(times.Text(row))
		if !timeOK || float64(volume) != number || uint64(volume) >= volumeLimit || contract == noName || max(contract, exchange, day) == invalidName {
			f.reject(b, row, timeOK)
			continue
		}
		for int(contract) >= len(f.latest) {
			f.latest = append(f.latest, 0)
		}
		if i := f.latest[contract]; i < len(f.runs) {
			if r := &f.runs[i]; r.contract == contract && r.clock == clock && r.day == day {
				r.close = max(r.close, volume)
				continue
			}
		}
		f.latest[contract] = len(f.runs)
		f.runs = append(f.runs, run{place{f.file | b.Line(row), contract, exchange, day, clock}, volume, volume})
	}
}

func (f *former) reject(b *records.Batch, row int, timeOK bool) {
	text := func(column int) string { return records.Excerpt(b.Columns[column].Text(row)) }
	switch {
	case !timeOK:
		b.Reject(row, timeColumn, fmt.Errorf("%s is not a time such as 09:00:01; if a spreadsheet cut off the hour, export the file again from its source", text(timeColumn)))
	case f.contracts[row] == noName:
		b.Reject(row, instrumentColumn, errors.New("the tick names no contract"))
	case f.contracts[row] == invalidName:
		b.Reject(row, instrumentColumn, blocks.ErrEncoding)
	case f.exchanges[row] == invalidName:
		b.Reject(row, f.exchange, blocks.ErrEncoding)
	case f.days[row] == invalidName:
		b.Reject(row, f.day, blocks.ErrEncoding)
	default:
		b.Reject(row, volumeColumn, fmt.Errorf("%s is not a volume: a whole number, from 0 to below 2^53", text(volumeColumn)))
	}
}
