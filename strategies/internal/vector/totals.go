package vector

// Totals sums up some fixed-point values.
type Totals = struct{ Min, Max, Sum, Count int64 }

// Accumulate adds values[rows[i]] to totals[ids[i]], unless it is [NotFixed]. It stops before a sum would
// overflow, and returns how many rows it did. The caller makes sure that ids and rows are in range.
func (k *Kernels) Accumulate(totals []Totals, ids, rows []uint32, values []int64) int {
	if len(ids) == 0 {
		return 0
	}
	return k.accumulate(totals, ids, rows[:len(ids)], values)
}

// Overflows reports whether a+b does not fit.
func Overflows(a, b int64) bool { return (a^(a+b))&(b^(a+b)) < 0 }

func accumulatePortable(totals []Totals, ids, rows []uint32, values []int64) int {
	for i, id := range ids {
		value, t := values[rows[i]], &totals[id]
		if value == NotFixed {
			continue
		}
		if Overflows(t.Sum, value) {
			return i
		}
		t.Min, t.Max, t.Sum, t.Count = min(t.Min, value), max(t.Max, value), t.Sum+value, t.Count+1
	}
	return len(ids)
}
