package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// Absent is the index of a column that a file lacks.
const Absent = -1

// A Field is a column that a task wants.
type Field struct {
	// Name is a header name or a position from 1. A name wins over a position.
	Name string
	// Option is the option that gave the name, if errors should tell the user to change one.
	Option option.Name
	// Aliases are the column's usual names, best first, for when Name is empty.
	// They also match across spaces, underscores and hyphens.
	Aliases []string
	// Optional lets a file lack the column, which is then empty.
	Optional bool

	inFilter bool
}

// FindColumn returns the index of a field among the names of a header, or [Absent] for an optional one.
// Outer spaces are ignored, and an exact name goes before one in another case. Its errors match [ErrNoColumn].
func FindColumn(names []string, field Field) (int, error) {
	return findColumn(names, len(names), field)
}

// findColumn also serves rows of a width that have no names.
func findColumn(names []string, width int, field Field) (int, error) {
	name, remedy := field.resolve(names), any(field.Option)
	if field.Option == "" {
		remedy = "the column"
	}
	found := positionsOf(names, name)
	position, err := strconv.Atoi(strings.TrimSpace(name))
	switch isPosition := err == nil; {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, errorOfKind(ErrNoColumn, "columns %d and %d are both named %q; give %v a position", found[0]+1, found[1]+1, name, remedy)
	case isPosition && position >= 1 && position <= width:
		return position - 1, nil
	case field.Optional:
		return Absent, nil
	case isPosition:
		return 0, errorOfKind(ErrNoColumn, "there is no column %d, only 1 to %d; check %v", position, width, remedy)
	case names == nil:
		return 0, errorOfKind(ErrNoColumn, "with no header, %v takes a position from 1, not %q", remedy, name)
	}
	return 0, errorOfKind(ErrNoColumn, "no column is named %q; the header has %s; give %v one of those or a position", name, ListNames(names), remedy)
}

var squeezer = strings.NewReplacer(" ", "", "_", "", "-", "", `"`, "")

// resolve returns the name to look for in a header.
func (f Field) resolve(names []string) string {
	if f.Name != "" || len(f.Aliases) == 0 {
		return f.Name
	}
	for _, alias := range f.Aliases {
		for _, name := range names {
			if strings.EqualFold(squeezer.Replace(name), squeezer.Replace(alias)) {
				return name
			}
		}
	}
	return f.Aliases[0]
}

// positionsOf returns the indexes of the names that match best.
func positionsOf(names []string, name string) []int {
	if name = strings.TrimSpace(name); name == "" {
		return nil
	}
	var exact, folded []int
	key := foldName(name)
	for i, candidate := range names {
		if strings.TrimSpace(candidate) == name {
			exact = append(exact, i)
		} else if exact == nil && foldName(candidate) == key {
			folded = append(folded, i)
		}
	}
	if exact != nil {
		return exact
	}
	return folded
}

// foldName evens out outer spaces and line breaks, and case in UTF-8 only: in GBK, the second byte of a character may look like a letter.
func foldName(name string) string {
	name = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(name), "\r\n", "\n"), "\r", "\n")
	// A quote that follows a space is data to the parser, but was not meant as part of the name.
	if n := len(name); n > 2 && name[0] == '"' && name[n-1] == '"' {
		name = name[1 : n-1]
	}
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

// MatchColumns finds each wanted name among those that a file has, by the rule of [FindColumn], and lists
// the columns left over. From holds indexes into have, or [Absent]. Repeated names pair up in order.
func MatchColumns(want, have []string) (from, extra []int) {
	if slices.Equal(want, have) {
		return firstColumns(len(have)), nil
	}
	from = slices.Repeat([]int{Absent}, len(want))
	taken := make([]bool, len(have))
	for _, key := range []func(string) string{strings.TrimSpace, foldName} {
		free := map[string][]int{}
		for i, name := range have {
			if !taken[i] {
				free[key(name)] = append(free[key(name)], i)
			}
		}
		for i, name := range want {
			if found := free[key(name)]; from[i] == Absent && len(found) > 0 {
				from[i], taken[found[0]], free[key(name)] = found[0], true, found[1:]
			}
		}
	}
	return from, slices.DeleteFunc(firstColumns(len(have)), func(i int) bool { return taken[i] })
}

func firstColumns(n int) []int {
	columns := make([]int, n)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// ListNames quotes the first few names, for a message.
func ListNames(names []string) string {
	const most = 50
	list := make([]string, min(len(names), most))
	for i := range list {
		list[i] = Excerpt([]byte(names[i]))
	}
	if len(names) > most {
		list = append(list, fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(list, ", ")
}

// Column is [FindColumn] for this file.
func (r *Reader) Column(field Field) (int, error) {
	width := r.Fields
	if r.Format.AnyWidth {
		width = MaxColumns
	}
	index, err := findColumn(r.Names, width, field)
	switch {
	case err == nil:
		return index, nil
	case r.CheckHeader() != nil:
		return 0, r.CheckHeader()
	case r.log != nil:
		return 0, errorOfKind(ErrNoColumn, "%s: the %s format has no column %q; its columns are %s", r.Name(), r.log.name, field.resolve(r.Names), ListNames(r.Names))
	}
	return 0, option.Errorf("%s: %w; if %q does not separate the fields, or a title comes first, set %v or %v", r.Name(), err, r.Delimiter, delimiterOption, skipOption)
}

// describe names a column in a message.
func (r *Reader) describe(column int) string {
	switch {
	case r.log != nil:
		return Excerpt([]byte(r.Names[column]))
	case column < len(r.Names) && r.Names[column] != "":
		return fmt.Sprintf("%d (%s)", column+1, Excerpt([]byte(r.Names[column])))
	}
	return strconv.Itoa(column + 1)
}
