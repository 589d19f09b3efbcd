package xlsx

import (
	"bytes"

	"golang.org/x/text/width"
)

// Columns gives each heading a width that suits it and a sample of whole rows.
func Columns(names []string, sample []Cell) []Column {
	const margin, filterButton, narrowest, widest = 2, 2, 8, 60
	columns := make([]Column, len(names))
	for i, name := range names {
		needed := textWidth(name) + filterButton
		for at := i; at < len(sample); at += len(names) {
			needed = max(needed, cellWidth(sample[at]))
		}
		columns[i] = Column{name, min(max(needed+margin, narrowest), widest)}
	}
	return columns
}

// cellWidth is generous to numbers and dates: in too narrow a column they show as ####.
func cellWidth(c Cell) int {
	const growth = 4 // counters are short in the first rows
	switch c.Kind {
	case Text:
		return textWidth(string(c.Value))
	case Bool:
		return len("FALSE")
	case Number:
		return min(len(c.Value)+growth, generalDigits+1)
	case LongInteger:
		return exactDigits + 1
	}
	if c.Kind > LongInteger {
		whole, _, _ := bytes.Cut(c.Value, []byte("."))
		return len(whole) + growth + len(c.Kind.Format())
	}
	return len(c.Kind.Format())
}

func textWidth(text string) int {
	cells := 0
	for _, r := range text {
		cells++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
	}
	return cells
}
