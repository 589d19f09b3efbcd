package export

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// change is a way in which a cell differs from what its value would lead one to expect.
type change int

const (
	unchanged change = iota
	truncated
	keptAsText
	rounded
	changes
)

var changeNotices = [changes]string{
	truncated:  "cut %s to 32,767 characters: %s",
	keptAsText: "wrote %s of more than 15 digits as text, which SUM passes over: %s",
	rounded:    "rounded %s that the query computed to 15 digits: %s",
}

// tally counts an export's changed values, by column. Its methods may be called concurrently.
type tally struct {
	columns []snapshot.Column
	counts  [][changes]struct{ values, firstRow atomic.Int64 }
}

func newTally(columns []snapshot.Column) *tally {
	return &tally{columns, make([][changes]struct{ values, firstRow atomic.Int64 }, len(columns))}
}

func (t *tally) add(how change, column int, row int64) {
	count := &t.counts[column][how]
	count.values.Add(1)
	for first := count.firstRow.Load(); (first == 0 || row < first) && !count.firstRow.CompareAndSwap(first, row); {
		first = count.firstRow.Load()
	}
}

func (t *tally) total(how change) (values int64) {
	for i := range t.counts {
		values += t.counts[i][how].values.Load()
	}
	return values
}

// notices says how many values were changed in each way, and where.
func (t *tally) notices() (notices []option.Message) {
	const listed = 5
	for how := truncated; how < changes; how++ {
		var places []string
		for i, column := range t.columns {
			if count := &t.counts[i][how]; count.values.Load() > 0 {
				places = append(places, fmt.Sprintf("%s in column %q, first in row %d", humanize.Comma(count.values.Load()), column.Name, count.firstRow.Load()))
			}
		}
		if len(places) > listed {
			places = append(places[:listed], "and some in "+english.Plural(len(places)-listed, "more column", ""))
		}
		if total := t.total(how); total > 0 {
			values := humanize.Comma(total) + " " + english.PluralWord(int(total), "value", "")
			notices = append(notices, option.Messagef(changeNotices[how], values, strings.Join(places, "; ")))
		}
	}
	return notices
}
