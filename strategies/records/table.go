package records

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// A Position orders the rows of a [Table]: by file, and then by offset.
type Position int64

// A Table is any number of files, read as one. Its columns are matched by name in each.
type Table struct {
	// First is the first file that is not empty. If all are, its Fields is zero.
	First *Reader
	// Inputs lists the files.
	Inputs *blocks.List

	format Format
	fields []Field
	whole  bool
	wanted []string
	// columns holds the index of each wanted column in the first file.
	columns []int
}

// OpenTable opens the first of the files that source stands for, and finds the fields in it.
// A folder stands for its .csv and .tsv files, compressed or not, or else for all its files.
func OpenTable(ctx context.Context, source blocks.Source, format Format, fields ...Field) (*Table, error) {
	t := &Table{format: format, fields: fields}
	for _, field := range fields {
		if field.Name == "" {
			t.wanted = append(t.wanted, field.Aliases...)
		} else {
			t.wanted = append(t.wanted, field.Name)
		}
	}
	return t.open(ctx, source)
}

// OpenWholeTable is [OpenTable] for all the columns of the first file. Every other file must have the same, in
// any order. Wanted lists names that the header may hold, which help to find it.
func OpenWholeTable(ctx context.Context, source blocks.Source, format Format, wanted ...string) (*Table, error) {
	return (&Table{format: format, whole: true, wanted: wanted}).open(ctx, source)
}

// ListOptions says which files of a folder or zip archive are inputs in this format.
func (f Format) ListOptions() blocks.ListOptions {
	if f.log() != nil || f.AnyWidth {
		return blocks.ListOptions{}
	}
	return blocks.ListOptions{Extensions: []string{".csv", ".tsv"}, OrAll: true}
}

func (t *Table) open(ctx context.Context, source blocks.Source) (_ *Table, err error) {
	if err := t.format.Validate(); err != nil {
		return nil, err
	}
	if t.Inputs, err = blocks.ListInputs(source, t.format.ListOptions()); err != nil {
		return nil, err
	}
	for i := range t.Inputs.Len() {
		if t.First, err = t.openFile(ctx, i, t.Inputs.At(i), nil); err != nil {
			return nil, err
		}
		if t.First.Fields > 0 {
			break
		}
		t.Close()
	}
	if t.columns, err = t.columnsOf(t.First); err != nil {
		t.Close()
		return nil, err
	}
	if t.whole {
		const enough = 8
		t.wanted = t.First.Names[:min(len(t.First.Names), enough)]
	}
	return t, nil
}

// Close releases the table.
func (t *Table) Close() { t.First.Close() }

// offsetBits is how many bits of a position are left beside the number of its file.
func (t *Table) offsetBits() int { return 63 - bits.Len(uint(t.Inputs.Len()-1)) }

// Locate returns the file that a position lies in, and the offset in its text.
func (t *Table) Locate(p Position) (name string, offset int64) {
	file := p >> t.offsetBits()
	return t.Inputs.At(int(file)).Name, int64(p - file<<t.offsetBits())
}

func (t *Table) openFile(ctx context.Context, i int, source blocks.Source, first *Reader) (*Reader, error) {
	r, err := open(ctx, source, t.format, t.wanted, first)
	if err != nil {
		return nil, err
	}
	// A task that wants only some columns would not see that an unquoted delimiter has shifted a value into that one.
	if !t.whole && r.lastIsUnused && !r.Ragged {
		r.makeLastSpare()
	}
	r.Index, r.start = i, Position(i)<<t.offsetBits()
	r.lateColumns = max(slices.IndexFunc(t.fields, func(f Field) bool { return f.inFilter }), 0)
	switch {
	case first == nil:
	case first.Names != nil:
		r.from, _ = MatchColumns(first.Names, r.Names)
	default:
		r.from = firstColumns(first.Fields)
	}
	return r, nil
}

// columnsOf returns the index in a file of each wanted column.
func (t *Table) columnsOf(r *Reader) (columns []int, err error) {
	switch {
	case r.Fields == 0:
		return nil, nil
	case t.whole && r.anyName:
		return nil, option.Errorf("%s: with %v a file has no fixed set of columns, which this task needs", r.Name(), formatOption.To(r.log.name))
	case t.whole && r.first == nil:
		return firstColumns(r.Fields), nil
	case t.whole:
		return r.from, r.checkSameColumns()
	}
	columns = make([]int, len(t.fields))
	for i, field := range t.fields {
		// A position counts in the first file. A later one may keep that column elsewhere.
		if r.first != nil && t.columns[i] != Absent && t.columns[i] < len(r.first.Names) && r.from[t.columns[i]] != Absent {
			columns[i] = r.from[t.columns[i]]
		} else if columns[i], err = r.Column(field); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// checkSameColumns compares a later file with the first. An unnamed last column is no difference, as long as it is empty.
func (r *Reader) checkSameColumns() error {
	first := r.first
	if first.Names == nil && r.Fields != first.Fields && (!r.Ragged || r.Fields > first.Fields) {
		return fmt.Errorf("%s: %w from those of %s: its first row has %d fields, not %d", r.Name(), ErrColumnsDiffer, first.Name(), r.Fields, first.Fields)
	}
	from, extra := MatchColumns(first.Names, r.Names)
	var lacks, adds, differences []string
	for i, column := range from {
		if column == Absent && first.Names[i] != "" {
			lacks = append(lacks, first.Names[i])
		}
	}
	for _, column := range extra {
		if column == r.leastFields() && !r.SpareField {
			r.makeLastSpare()
		} else {
			adds = append(adds, r.Names[column])
		}
	}
	if lacks != nil {
		differences = append(differences, "lacks "+ListNames(lacks))
	}
	if adds != nil {
		differences = append(differences, "adds "+ListNames(adds))
	}
	if differences == nil {
		return nil
	}
	return fmt.Errorf("%s: %w from those of %s: it %s", r.Name(), ErrColumnsDiffer, first.Name(), strings.Join(differences, " and "))
}

// Scan hands the rows of all files to do, block by block, with the columns in the order of the table's fields.
// Each worker meets rows in rising position. Of several failures it returns the first in the input.
// It ends with [Summary.Check], unless the inputs were narrowed to a part. A table can be scanned once.
func (t *Table) Scan(ctx context.Context, plan Plan, do func(worker int, b *Block) error) (Summary, error) {
	if err := plan.Validate(); err != nil {
		return Summary{}, err
	}
	plan = plan.WithDefaults()
	workers := make([]*worker, plan.Workers)
	var total Summary
	var mu sync.Mutex
	err := t.Inputs.Each(ctx, plan.Plan, func(i int, source blocks.Source, share blocks.Plan) (err error) {
		r, columns := t.First, t.columns
		if i < r.Index {
			return nil
		}
		if i > r.Index {
			if r, err = t.openFile(ctx, i, source, t.First); err != nil {
				return err
			}
			defer r.Close()
			if columns, err = t.columnsOf(r); err != nil {
				return err
			}
		}
		summary, err := r.scan(ctx, Plan{share, plan.Parse}, columns, workers, do)
		mu.Lock()
		defer mu.Unlock()
		total.interleave(summary)
		return err
	})
	total.units, total.badFiles = t.First.unitsSeen(), nil
	if err != nil || t.Inputs.Narrowed() {
		return total, err
	}
	return total, total.Check()
}

// Notices returns what the user should be told after a scan: files and titles that were left out, and rows that were skipped.
func (t *Table) Notices(summary Summary) []option.Message {
	return slices.Concat(t.Inputs.Notices, summary.Notices())
}
