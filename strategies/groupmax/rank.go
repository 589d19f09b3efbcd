package groupmax

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// rank returns the winners in order. It fails if one that would be printed is not UTF-8.
// The sequence leaves any error of its own in failure.
func (p *Partial) rank(ctx context.Context, line func(int64) int64, failure *error) (iter.Seq[Row], error) {
	var invalid atomic.Bool
	entries, err := p.scan.Groups.Rank(ctx, p.top, func(r *groups.Ranker, part groups.Part[*winners]) error {
		var entry []byte
		for id := range part.Len {
			w := part.State.of(uint32(id))
			if len(w) == 0 {
				continue
			}
			sortKey, tail := cutSized(w)
			if !r.Passes(sortKey) {
				continue
			}
			if _, _, row := splitTail(tail); !utf8.Valid(row) {
				invalid.Store(true)
			}
			entry = append(appendSized(entry[:0], part.Keys.Text(id)), tail...)
			if err := r.Add(sortKey, entry); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	reader := &rowReader{entries: entries, table: p.scan.Table, keys: p.keys, line: line}
	if invalid.Load() {
		return reader.checkAll(p.top)
	}
	return func(yield func(Row) bool) {
		for more := true; more && entries.Next(); {
			more = yield(reader.row())
		}
		*failure = entries.Err()
	}, nil
}

// A rowReader turns entries into rows. An entry holds a group's key, and then all that follows its winner's sort key.
type rowReader struct {
	entries *groups.Entries
	table   *records.Table
	keys    int
	line    func(int64) int64
	// text holds the strings of many rows, which saves an allocation for each.
	text strings.Builder
}

func (r *rowReader) row() Row {
	entry := r.entries.Value()
	key, tail := cutSized(entry)
	line, value, rest := splitTail(tail)
	if r.text.Cap()-r.text.Len() < len(entry) {
		r.text.Reset()
		r.text.Grow(max(len(entry), 8<<10))
	}
	r.text.Write(entry)
	text := r.text.String()[r.text.Len()-len(entry):]
	keyEnd, valueEnd := len(entry)-len(tail), len(entry)-len(rest)
	row := Row{Key: text[keyEnd-len(key) : keyEnd], Value: text[valueEnd-len(value) : valueEnd], Text: text[valueEnd:], Line: line}
	if r.line != nil {
		row.Line = r.line(row.Line)
	}
	if r.keys > 1 {
		row.Key = string(groupscan.AppendCSV(nil, groups.SplitKey(nil, key, r.keys)))
	}
	if r.table.Inputs.Len() > 1 {
		row.File = r.file()
	}
	return row
}

func (r *rowReader) file() string {
	name, _ := r.table.Locate(positionIn(r.entries.Key()))
	return name
}

// checkAll reads the rows ahead, and names the earliest that is not UTF-8. With a top, there may be none among them.
func (r *rowReader) checkAll(top int) (iter.Seq[Row], error) {
	var rows []Row
	var first *blocks.LineError
	var firstAt records.Position
	for r.entries.Next() {
		row := r.row()
		if at := positionIn(r.entries.Key()); !utf8.ValidString(row.Text) && (first == nil || at < firstAt) {
			first, firstAt = &blocks.LineError{Input: r.file(), Line: row.Line, Err: blocks.ErrEncoding}, at
		}
		if top > 0 && first == nil {
			rows = append(rows, row)
		}
	}
	if first != nil {
		return nil, first
	}
	return slices.Values(rows), r.entries.Err()
}
