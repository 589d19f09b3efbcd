package analysis

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
)

// The flags of `bench run` that take a list.
const (
	SizeFlag      = "size"
	WorkersFlag   = "workers"
	BlockSizeFlag = "block-size"
	BatchSizeFlag = "batch-size"
	KeysFlag      = "keys"
	SkewFlag      = "skew"
	MemoryFlag    = "memory"
	CacheFlag     = "cache"
)

var (
	// tuningFlags change how a job is done, and leave its input alone.
	tuningFlags = []string{WorkersFlag, BlockSizeFlag, BatchSizeFlag, MemoryFlag}
	allFlags    = []string{SizeFlag, WorkersFlag, BlockSizeFlag, BatchSizeFlag, KeysFlag, SkewFlag, MemoryFlag, CacheFlag}
)

// Value returns a table's setting as a number, and whether it is known.
// The defaults of workers and cache are known; those of the others are not.
func (t *Table) Value(flag string) (v float64, known bool) {
	p := t.Params
	switch flag {
	case WorkersFlag:
		return float64(cmp.Or(p.Workers, t.Run.Machine.Cores)), true
	case CacheFlag:
		if p.Cold {
			v = 1
		}
		return v, true
	case SkewFlag:
		return *cmp.Or(p.Skew, &v), p.Skew != nil
	}
	n := map[string]int64{
		SizeFlag: p.Size, BlockSizeFlag: p.BlockSize, BatchSizeFlag: int64(p.BatchSize), KeysFlag: p.Keys, MemoryFlag: p.Memory,
	}[flag]
	return float64(n), n != 0
}

// AtDefault reports whether the setting is what `bench do` would choose.
func (t *Table) AtDefault(flag string) bool {
	v, known := t.Value(flag)
	if flag == WorkersFlag {
		return int(v) == t.Run.Machine.Cores
	}
	return !known || flag == CacheFlag && v == 0
}

// Setting returns a table's setting as its flag takes it, or "" if it has none.
func (t *Table) Setting(flag string) string {
	if flag == CacheFlag && !t.Params.Cold {
		return "hot"
	}
	for _, s := range t.Params.Settings() {
		if s.Flag == flag {
			return s.Text
		}
	}
	return ""
}

// Tuning lists the flags that `bench do` needs to repeat the table's runs.
// A memory cap that the task does not take was only watched from outside.
func (t *Table) Tuning() []lesson.Setting {
	var settings []lesson.Setting
	for _, s := range t.Params.Settings() {
		if s.Flag == WorkersFlag || slices.Contains(tuningFlags, s.Flag) && slices.Contains(t.Task.Sweeps, s.Flag) {
			v, _ := t.Value(s.Flag)
			settings = append(settings, lesson.Setting{Flag: s.Flag, Text: s.Text, Value: int64(v)})
		}
	}
	return settings
}

// tuned lists the tuning flags that are not at their defaults.
func (t *Table) tuned() []string {
	return items.Filter(tuningFlags, func(flag string) bool { return !t.AtDefault(flag) })
}

// Differences lists the flags whose settings differ between two tables.
func (t *Table) Differences(other *Table) []string {
	return items.Filter(allFlags, func(flag string) bool {
		v, known := t.Value(flag)
		w, otherKnown := other.Value(flag)
		return v != w || known != otherKnown
	})
}

// alike reports whether two tables have the same code, the same kind of input and, but for some flags, the same settings.
func (t *Table) alike(other *Table, except ...string) bool {
	return t.Name == other.Name && t.Commit() == other.Commit() &&
		!slices.ContainsFunc(t.Differences(other), func(flag string) bool { return !slices.Contains(except, flag) })
}

// LabelWithout is a table's label, leaving some of its settings out.
func (t *Table) LabelWithout(flags ...string) string {
	label := t.Name
	for _, s := range t.Params.Settings() {
		if !slices.Contains(flags, s.Flag) {
			label += "/" + s.Flag + "=" + s.Text
		}
	}
	return label
}
