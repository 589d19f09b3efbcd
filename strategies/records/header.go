package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// findHeader returns how many rows of title lie above the header, and how many
// wanted names that holds. With topRow, the header is known to come first.
func findHeader(rows []sampleRow, wanted []string, topRow bool) (titles, named int) {
	if topRow {
		return 0, countNamed(rows[0], wanted)
	}
	width := usualWidth(rows)
	// The header is the first row that could be one. Looking further for a wanted name could find it among the data.
	at := slices.IndexFunc(rows, func(row sampleRow) bool { return len(row.cells) == width && (width == 1 || !row.lone()) })
	if first := countNamed(rows[0], wanted); at <= 0 || first > 0 && !rows[0].lone() {
		return 0, first
	}
	above, header := rows[:at], rows[at]
	bare := !slices.ContainsFunc(above, func(row sampleRow) bool { return len(row.cells) > 1 })
	lone := !slices.ContainsFunc(above, func(row sampleRow) bool { return !row.lone() })
	overNumbers := at+1 < len(rows) && rows[at+1].hasNumber()
	named = countNamed(header, wanted)
	if named > 0 || bare || width > 1 && !header.hasNumber() && (overNumbers || lone && width > 2) {
		return at, named
	}
	return 0, countNamed(rows[0], wanted)
}

// usualWidth returns the commonest width, and of equally common ones the greatest.
func usualWidth(rows []sampleRow) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

// lone reports a row with nothing after its first cell, which is how a spreadsheet saves a title.
func (r sampleRow) lone() bool {
	return !slices.ContainsFunc(r.cells[1:], func(cell string) bool { return cell != "" })
}

func (r sampleRow) hasNumber() bool { return slices.ContainsFunc(r.cells, isNumber) }

func countNamed(row sampleRow, wanted []string) (n int) {
	for _, name := range wanted {
		if !isNumber(name) && len(positionsOf(row.cells, name)) > 0 {
			n++
		}
	}
	return n
}

func positionsOf(names []string, name string) (found []int) {
	name = strings.TrimSpace(name)
	for i, candidate := range names {
		// A quote that follows a space is data to the parser, but was not meant as part of the name.
		if name != "" && (strings.EqualFold(candidate, name) || strings.EqualFold(candidate, `"`+name+`"`)) {
			found = append(found, i)
		}
	}
	return found
}

// Find returns the index of the column that a name or a position from 1 stands
// for. A name wins over a position. Errors tell the user to change flag.
func (r *Reader) Find(column, flag string) (int, error) {
	found := positionsOf(r.Names, column)
	position, err := strconv.Atoi(strings.TrimSpace(column))
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("%s: columns %d and %d are both named %q; give %s a position", r.Name(), found[0]+1, found[1]+1, column, flag)
	case err == nil && position >= 1 && position <= r.Fields:
		return position - 1, nil
	case err == nil:
		return 0, fmt.Errorf("%s: there is no column %d: with %q between fields the first row has %d; check %s, --delimiter and --skip", r.Name(), position, r.Delimiter, r.Fields, flag)
	case r.CheckHeader() != nil:
		return 0, r.CheckHeader()
	case r.Names == nil:
		return 0, fmt.Errorf("%s: with no header, %s takes a position from 1, not %q", r.Name(), flag, column)
	}
	return 0, fmt.Errorf("%s: no column is named %q; the header has %s; give %s one of those or a position, or check --delimiter and --skip", r.Name(), column, listNames(r.Names), flag)
}

func listNames(names []string) string {
	const most = 50
	list := make([]string, min(len(names), most))
	for i := range list {
		list[i] = Excerpt([]byte(names[i]))
	}
	if len(names) > most {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}

// Excerpt quotes the start of a user's text, for a message.
func Excerpt(text []byte) string { return fmt.Sprintf("%.60q", text) }

// describe names a column in a message.
func (r *Reader) describe(column int) string {
	if column < len(r.Names) && r.Names[column] != "" {
		return fmt.Sprintf("%d (%s)", column+1, Excerpt([]byte(r.Names[column])))
	}
	return strconv.Itoa(column + 1)
}
