package groupmax

import "github.com/bulkbench/bulkbench/strategies/axis"

// ShareEarly makes table=hybrid share past a few groups, until the function returned is called.
func ShareEarly(limit int) (undo func()) {
	last := &tables.Values[len(tables.Values)-1]
	usual := *last
	*last = axis.Value[func(int) table]{Name: usual.Name, Impl: func(workers int) table {
		t := usual.Impl(workers).(*hybridTable)
		t.limit = limit
		return t
	}}
	return func() { *last = usual }
}
