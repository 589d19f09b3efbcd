package blocks

import "math"

// A Selection is the part of a list's inputs that lies between two places. Each
// place is an input's index and a byte offset in it, as in [Source.Range].
type Selection struct {
	First, Last int
	Start, End  int64
	// Line is the number to give the line at Start, if that lies below the header.
	Line int64
	// EndLine, if set, receives the number of the line at End once that input has been scanned.
	EndLine *int64
}

// Select returns a source that hands its list to choose, which may call [List.Narrow], before anything is read.
func (s Source) Select(choose func(*List) error) Source {
	s.choose = &choose
	return s
}

// Narrow makes scans read only a selection. The other inputs keep their places
// in the list and can be opened for their headers, but [List.Each] passes over them.
func (l *List) Narrow(s Selection) { l.selection = &s }

// Narrowed reports whether scans read only a selection.
func (l *List) Narrowed() bool { return l.selection != nil }

// selected returns the indexes of the inputs that are to be read: from first up to end.
func (l *List) selected() (first, end int) {
	switch s := l.selection; {
	case s == nil:
		return 0, l.Len()
	case s.End == 0 || s.First == s.Last && s.Start >= s.End:
		return s.First, s.Last
	default:
		return s.First, s.Last + 1
	}
}

// Selected reports whether any of an input is to be read.
func (l *List) Selected(i int) bool {
	first, end := l.selected()
	return first <= i && i < end
}

// spanOf returns the selected part of an input, or nil for all of it.
func (l *List) spanOf(i int) *span {
	s := l.selection
	if !l.Selected(i) {
		return &span{}
	}
	if s == nil || (i > s.First || s.Start == 0) && i < s.Last {
		return nil
	}
	part := &span{end: math.MaxInt64}
	if i == s.First {
		part.start, part.line = s.Start, s.Line
	}
	if i == s.Last {
		part.end, part.endLine = s.End, s.EndLine
	}
	return part
}
