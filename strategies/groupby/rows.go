package groupby

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// rank makes an entry of each group. Its sort key is the group's key, behind the order of the first aggregate
// if there is a top. Its value is the length of that order, and then the aggregates, each followed by a comma.
func (q *query) rank(r *groups.Ranker, part groups.Part[*state]) error {
	var key, value []byte
	var order order
	floor := lowestToRank(r.Bar())
	for id := range uint32(part.Len) {
		if q.top > 0 {
			if part.State.estimate(q.aggregates[0], id) < floor {
				continue
			}
			value = part.State.appendAggregate(value[:0], q.aggregates[0], id)
			order.set(value)
		}
		key = append(append(key[:0], order.key...), part.Keys.Text(int(id))...)
		if !r.Passes(key) {
			continue
		}
		value = binary.AppendUvarint(value[:0], uint64(len(order.key)))
		for _, a := range q.aggregates {
			value = append(part.State.appendAggregate(value, a, id), ',')
		}
		if err := r.Add(key, value); err != nil {
			return err
		}
		floor = lowestToRank(r.Bar())
	}
	return nil
}

// An order is the sort key of a number: largest first, and none last. It starts with the nearest float64.
type order struct{ number, key []byte }

func (o *order) set(number []byte) {
	if o.key != nil && bytes.Equal(number, o.number) {
		return // counts mostly repeat
	}
	if o.number = append(o.number[:0], number...); len(number) == 0 {
		o.key = binary.BigEndian.AppendUint64(o.key[:0], math.MaxUint64)
		return
	}
	nearest, _ := strconv.ParseFloat(string(number), 64) // out of range gives infinity
	o.key = binary.BigEndian.AppendUint64(o.key[:0], groupscan.Descending(nearest))
	o.key = groupscan.AppendDescending(o.key, records.Notation{Point: '.'}, number)
}

// lowestToRank returns an estimate below which no group passes the bar. NaN rules out none.
func lowestToRank(bar []byte) float64 {
	if bar == nil {
		return math.NaN()
	}
	nearest := groupscan.FromDescending(binary.BigEndian.Uint64(bar))
	return nearest - math.Abs(nearest)*estimateError
}

// Rows reads the result of [Query], in the manner of a [bufio.Scanner].
type Rows struct {
	// Result is complete but for its Rows.
	Result

	query   *query
	entries *groups.Entries
	fields  [][]byte
	close   func()
}

// Next moves to the next row. It returns false at the end, and on an error or cancellation.
func (r *Rows) Next() bool { return r.entries.Next() }

// Fields returns the row's keys and aggregates, which are valid until the next call of Next or Close.
func (r *Rows) Fields() [][]byte {
	value := r.entries.Value()
	orderLength, start := binary.Uvarint(value)
	r.fields = groups.SplitKey(r.fields[:0], r.entries.Key()[orderLength:], len(r.query.scan.Keys))
	for end := start; end < len(value); end++ {
		if value[end] == ',' {
			r.fields, start = append(r.fields, value[start:end]), end+1
		}
	}
	return r.fields
}

// AppendCSV appends the row as a line of CSV.
func (r *Rows) AppendCSV(dst []byte) []byte {
	return appendLine(dst, r.Fields())
}

// AppendHeader appends the names of the columns as a line of CSV.
func (r *Rows) AppendHeader(dst []byte) []byte {
	var names [][]byte
	for _, name := range r.Columns {
		names = append(names, []byte(name))
	}
	return appendLine(dst, names)
}

func appendLine(dst []byte, fields [][]byte) []byte {
	if len(fields) == 1 && len(fields[0]) == 0 {
		return append(dst, "\"\"\n"...) // readers pass over an empty line
	}
	return append(groupscan.AppendCSV(dst, fields), '\n')
}

// Err returns what stopped Next, if it was not the end of the rows.
func (r *Rows) Err() error { return r.entries.Err() }

// Close frees the memory and the temporary files.
func (r *Rows) Close() { r.close() }
