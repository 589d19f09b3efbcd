package form

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// addColumns appends the columns of t that the form lacks.
func (f *Form) addColumns(t *table) error {
	_, extra := records.MatchColumns(f.layout.Names, t.Names)
	if f.layout.Fields+len(extra) > records.MaxColumns {
		return fmt.Errorf("%s: with its columns the union has more than the limit of %d", t.Name(), records.MaxColumns)
	}
	l, header := &f.layout, []byte(f.header)
	for _, column := range extra {
		if l.SpareField && l.RowFields == l.Fields { // The header ends in a delimiter that the rows lack.
			header = header[:bytes.LastIndexByte(header, f.Delimiter)]
		}
		name := t.Names[column]
		if header = append(header, f.Delimiter); t.NoQuotes {
			header = append(header, name...)
		} else {
			header = appendField(header, []byte(name), f.Delimiter, f.first.quoted())
		}
		l.Names, l.Fields, l.SpareField = append(l.Names, name), l.Fields+1, false
	}
	f.header = string(header)
	return nil
}

// columnsOf returns, for each column of the output, the index of the column of t that fills it, or [records.Absent].
// Unnamed lists the columns left over that have no name, as a delimiter at the end of each line makes. They must be empty.
func (f *Form) columnsOf(t *table) (from, unnamed []int, err error) {
	names, width := f.layout.Names, f.layout.Fields
	differ := fmt.Errorf("%s: %w from those of %s", t.Name(), records.ErrColumnsDiffer, f.first.Name())
	if names == nil {
		if t.Fields > width || t.Fields < width && !t.Ragged {
			return nil, nil, fmt.Errorf("%w: its first row has %d fields, not %d", differ, t.Fields, width)
		}
		return append(firstColumns(t.Fields), slices.Repeat([]int{records.Absent}, width-t.Fields)...), nil, nil
	}
	from, extra := records.MatchColumns(names, t.Names)
	var missing, added, differences []string
	for i, column := range from {
		if column == records.Absent && !f.opts.Union && names[i] != "" {
			missing = append(missing, names[i])
		}
	}
	for _, column := range extra {
		if name := t.Names[column]; name != "" {
			added = append(added, name)
		}
	}
	if missing != nil {
		differences = append(differences, "lacks "+records.ListNames(missing))
	}
	if added != nil {
		differences = append(differences, "adds "+records.ListNames(added))
	}
	if differences == nil {
		return from, extra, nil
	}
	remedy := option.Messagef("use %v to keep all columns and fill in blanks", option.Name("Union"))
	if f.first.Titles > 0 || t.Titles > 0 {
		remedy = option.Messagef("lines above a header were taken for a title, so use %v if the first line is the header; otherwise %v", option.Name("Header"), remedy)
	} else if len(missing) == width {
		remedy = option.Messagef("%v, or %v if the first rows are data", remedy, option.Name("NoHeader"))
	}
	return nil, nil, option.Errorf("%w: it %s; %v", differ, strings.Join(differences, " and "), remedy)
}

func firstColumns(n int) []int {
	columns := make([]int, n)
	for i := range columns {
		columns[i] = i
	}
	return columns
}
