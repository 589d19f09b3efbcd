package report

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/record"
)

// The flags of `bench run` that take a list.
const (
	sizeFlag      = "size"
	workersFlag   = "workers"
	blockSizeFlag = "block-size"
	batchSizeFlag = "batch-size"
	keysFlag      = "keys"
	skewFlag      = "skew"
	memoryFlag    = "memory"
	cacheFlag     = "cache"
)

var (
	// tuningFlags change how a job is done, and leave its input alone.
	tuningFlags = []string{workersFlag, blockSizeFlag, batchSizeFlag, memoryFlag}
	allFlags    = []string{sizeFlag, workersFlag, blockSizeFlag, batchSizeFlag, keysFlag, skewFlag, memoryFlag, cacheFlag}
)

// value returns a table's setting as a number, and whether it is known.
// The defaults of workers and cache are known; those of the others are not.
func (t *table) value(flag string) (v float64, known bool) {
	p := t.Params
	switch flag {
	case workersFlag:
		return float64(cmp.Or(p.Workers, t.run.Machine.Cores)), true
	case cacheFlag:
		if p.Cold {
			v = 1
		}
		return v, true
	case skewFlag:
		return *cmp.Or(p.Skew, &v), p.Skew != nil
	}
	n := map[string]int64{
		sizeFlag: p.Size, blockSizeFlag: p.BlockSize, batchSizeFlag: int64(p.BatchSize), keysFlag: p.Keys, memoryFlag: p.Memory,
	}[flag]
	return float64(n), n != 0
}

// spell returns a table's setting in words.
func (t *table) spell(flag string) string {
	v, known := t.value(flag)
	switch {
	case flag == cacheFlag && v == 0:
		return "hot"
	case flag == memoryFlag && !known:
		return "no cap"
	case !known:
		return "default"
	case flag == sizeFlag && t.task.SizeInRows:
		return round(formatCount(v)) + " rows"
	case flag == sizeFlag:
		return round(formatBytes(v))
	case flag == workersFlag || flag == keysFlag:
		return humanize.Comma(int64(v))
	}
	settings := t.Params.Settings()
	return settings[slices.IndexFunc(settings, func(s record.Setting) bool { return s.Flag == flag })].Text
}

// size is the input in the task's unit or, for a case that was never opened, what was asked for.
func (t *table) size() string {
	switch {
	case t.Input.Bytes == 0 && t.Input.Rows == 0 && t.Params.Size == 0:
		return ""
	case t.Input.Bytes == 0 && t.Input.Rows == 0:
		return t.spell(sizeFlag)
	case t.countsRows():
		return formatInput(record.Input{Rows: t.Input.Rows})
	default:
		return formatInput(record.Input{Bytes: t.Input.Bytes})
	}
}

// atDefault reports whether the setting is what `bench do` would choose.
func (t *table) atDefault(flag string) bool {
	v, known := t.value(flag)
	if flag == workersFlag {
		return int(v) == t.run.Machine.Cores
	}
	return !known || flag == cacheFlag && v == 0
}

// alike reports whether two tables have the same kind of input and, but for some flags, the same settings.
func (t *table) alike(other *table, except ...string) bool {
	return t.Name == other.Name && !slices.ContainsFunc(allFlags, func(flag string) bool {
		return !slices.Contains(except, flag) && t.differs(other, flag)
	})
}

func (t *table) differs(other *table, flag string) bool {
	v, known := t.value(flag)
	w, otherKnown := other.value(flag)
	return v != w || known != otherKnown
}

// labelBut is a table's label without some of its settings.
func labelBut(t *table, flags ...string) string {
	label := t.Name
	for _, s := range t.Params.Settings() {
		if !slices.Contains(flags, s.Flag) {
			label += "/" + s.Flag + "=" + s.Text
		}
	}
	return label
}
