package blocks

import (
	"cmp"
	"strings"
)

// CompareNatural orders names as people do: numbers by their value, so that
// 2.csv comes before 10.csv, and letters without regard to case.
func CompareNatural(a, b string) int {
	// Neighbours share most of their names. Skip that, but not into a number.
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	if end := digitsEnd(a, same); end > same && end == digitsEnd(b, same) {
		return cmp.Compare(a[same], b[same]) // Numbers of one length, the usual case.
	}
	for same > 0 && isDigit(a[same-1]) {
		same--
	}
	x, y := a[same:], b[same:]
	for x != "" && y != "" {
		var order int
		if isDigit(x[0]) && isDigit(y[0]) {
			var m, n string
			m, x = cutNumber(x)
			n, y = cutNumber(y)
			if order = cmp.Compare(len(m), len(n)); order == 0 {
				order = strings.Compare(m, n)
			}
		} else {
			order = cmp.Compare(rank(x[0]), rank(y[0]))
			x, y = x[1:], y[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
}

// cutNumber splits s after its leading digits, and drops their leading zeros.
func cutNumber(s string) (digits, rest string) {
	end := digitsEnd(s, 0)
	return strings.TrimLeft(s[:end], "0"), s[end:]
}

func digitsEnd(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

// rank puts separators and dots first, which keeps a folder's files together
// and log.csv ahead of log-2.csv.
func rank(c byte) int {
	switch {
	case c == '/' || c == '\\':
		return -2
	case c == '.':
		return -1
	case 'A' <= c && c <= 'Z':
		return int(c) + 'a' - 'A'
	}
	return int(c)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
