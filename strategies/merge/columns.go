package merge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// ErrColumns marks a file whose columns are not those of the first file.
var ErrColumns = errors.New("its columns differ")

// absent stands for a column that a file lacks.
const absent = -1

// columnsOf returns, for each column of the output, the index of the column of t that fills it.
func (m *merger) columnsOf(t *table) ([]int, error) {
	f := m.form
	if f.names == nil {
		if t.Fields != f.width {
			return nil, fmt.Errorf("%s: %w from those of %s: its first row has %d fields, not %d", t.Name(), ErrColumns, f.origin, t.Fields, f.width)
		}
		return firstColumns(f.width), nil
	}
	from, extra := matchColumns(f.names, t.Names)
	// A delimiter at the end of each line makes a column with no name. Rewriting checks that it is empty.
	extra = slices.DeleteFunc(extra, func(name string) bool { return name == "" })
	var missing, differences []string
	for i, column := range from {
		if column == absent && !m.opts.Union && f.names[i] != "" {
			missing = append(missing, f.names[i])
		}
	}
	if len(missing) > 0 {
		differences = append(differences, "lacks "+listNames(missing))
	}
	if len(extra) > 0 {
		differences = append(differences, "adds "+listNames(extra))
	}
	if differences == nil {
		return from, nil
	}
	remedy := "use --union to keep all columns and fill in blanks"
	if f.titled || t.Titles > 0 {
		remedy = "lines above a header were taken for a title, so use --header if the first line is the header; otherwise " + remedy
	} else if len(missing) == f.width {
		remedy += ", or --no-header if the first rows are data"
	}
	return nil, fmt.Errorf("%s: %w from those of %s: it %s; %s", t.Name(), ErrColumns, f.origin, strings.Join(differences, " and "), remedy)
}

// matchColumns finds each wanted name among those that a file has, and lists
// the ones left over. An exact match goes before one that ignores case, and
// repeated names pair up in order.
func matchColumns(wanted, has []string) (from []int, extra []string) {
	if slices.Equal(wanted, has) {
		return firstColumns(len(has)), nil
	}
	from = slices.Repeat([]int{absent}, len(wanted))
	taken := make([]bool, len(has))
	for _, key := range []func(string) string{strings.Clone, fold} {
		free := map[string][]int{}
		for i, name := range has {
			if !taken[i] {
				free[key(name)] = append(free[key(name)], i)
			}
		}
		for i, name := range wanted {
			if found := free[key(name)]; from[i] == absent && len(found) > 0 {
				from[i], taken[found[0]], free[key(name)] = found[0], true, found[1:]
			}
		}
	}
	for i, name := range has {
		if !taken[i] {
			extra = append(extra, name)
		}
	}
	return from, extra
}

// fold evens out line breaks, and case in UTF-8 only: in GBK, the second byte of a character may look like a letter.
func fold(name string) string {
	name = strings.ReplaceAll(strings.ReplaceAll(name, "\r\n", "\n"), "\r", "\n")
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

func firstColumns(n int) []int {
	columns := make([]int, n)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func listNames(names []string) string {
	const most = 10
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, records.Excerpt([]byte(name)))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
