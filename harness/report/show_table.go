package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// legend explains the columns and marks of every table of results.
const legend doc.Paragraph = "Times are medians, with their 95% interval, or with n= the number of samples where there are " +
	"fewer than six. Rows marked = are statistical ties. * marks the default strategy. × base is the speed over the ladder's lowest " +
	"rung, or failing that the slowest row. The ceiling only reads or copies the same bytes. Memory is the peak resident size."

// heading names the table and its input.
func (t *table) heading() string {
	return t.task.Name + " " + labelBut(t, sizeFlag, workersFlag, cacheFlag, memoryFlag) + ": " + conditions(t)
}

// results is the table of a case with its small print.
func (t *table) results() []doc.Block {
	grid := doc.Table{Columns: slices.Concat(
		doc.Numbers("#"), doc.Words(t.task.labelKey()), doc.Numbers("time", "", "throughput", "× base", "ceiling", "CPU", "memory"))}
	if t.Projection != nil {
		grid.Columns = append(grid.Columns, doc.Numbers("projected")...)
	}
	for _, r := range t.rows {
		grid.Rows = append(grid.Rows, doc.Row{Cells: r.cells(), Highlight: r.isDefault()})
	}
	return []doc.Block{grid, t.notes()}
}

// labelKey says how to read the labels of the task's strategies.
func (t *task) labelKey() string {
	var names []string
	for _, a := range t.Axes {
		names = append(names, a.Name)
	}
	return strings.Join(names, "/")
}

func (r *row) marked() string {
	if r.isDefault() {
		return r.label() + " *"
	}
	return r.label()
}

func (r *row) labelText() doc.Text {
	if r.ours() {
		return doc.Mono.Of(r.marked())
	}
	return doc.Plain(r.Name)
}

func (r *row) rankText() string {
	switch {
	case r.rank == 0:
		return ""
	case r.tied:
		return "=" + strconv.Itoa(r.rank)
	default:
		return strconv.Itoa(r.rank)
	}
}

// timeText is the median time, or the outcome of a row that has none.
func (r *row) timeText() doc.Text {
	switch {
	case r.finished():
		return doc.Plain(formatSeconds(r.time.median()))
	case r.Outcome == record.Pending || r.Outcome == record.Unavailable:
		return doc.Unsure.Of(string(r.Outcome))
	default:
		return doc.Bad.Of(string(r.Outcome))
	}
}

// spread is the interval of the median, or the number of samples if they are too few to give one.
func (r *row) spread() string {
	if !r.time.hasInterval() {
		return fmt.Sprintf("n=%d", len(r.time))
	}
	return "±" + r.time.summary().PctRangeString()
}

func (r *row) cells() []doc.Text {
	cells := []doc.Text{doc.Plain(r.rankText()), r.labelText(), r.timeText()}
	if !r.finished() {
		return cells
	}
	t := r.table
	var overBase, ofCeiling string
	if !r.whole() {
		overBase = "slice"
	} else if base := t.baseline(); base != nil {
		overBase = formatRatio(r.speedOver(base))
	}
	if ceiling := t.ceiling(); ceiling != nil && r.whole() {
		ofCeiling = formatShare(r.speedOver(ceiling))
	}
	figures := []string{
		r.spread(), t.formatRate(r.rate()), overBase, ofCeiling,
		formatSeconds(r.measure(lesson.CPU).median()), unlessZero(r.peak(), formatBytes),
	}
	if t.Projection != nil && r.whole() {
		figures = append(figures, formatSeconds(r.time.median()*t.Projection.Factor))
	}
	return append(cells, plain(figures)...)
}

func (t *table) notes() doc.Notes {
	var notes doc.Notes
	if p := t.Projection; p != nil {
		notes = append(notes, doc.Textf("Projected: the time for %s, %s this input. It is a projection, not a measurement.", p.Label, round(formatRatio(p.Factor))))
	}
	if twin, original := t.twins(); twin != nil {
		notes = append(notes, doc.Textf("Noise floor: %s is `%s` again, and their times differ by %s. Smaller gaps are ties.",
			twin.Name, original.label(), formatShare(t.noise-1)))
	}
	if t.CheckedAgainst != "" {
		notes = append(notes, doc.Textf("No right answer is known: the others were checked against `%s`.", t.CheckedAgainst))
	}
	return slices.Concat(notes, plain(t.Notes), versions(t.rows), t.remarks())
}

// versions names the version of each program that has one, once.
func versions(rows []*row) doc.Notes {
	named := func(r *row) string { return r.Name + " " + r.Version }
	programs := groupBy(filter(rows, func(r *row) bool { return r.Version != "" }), named)
	if programs == nil {
		return nil
	}
	return doc.Notes{doc.Textf("Versions: %s.", list(programs, func(same []*row) doc.Text { return doc.Plain(named(same[0])) }))}
}

// remarks gives what there is to say of single rows. Rows with the same remark share a line.
func (t *table) remarks() doc.Notes {
	type remark struct {
		about *row
		text  string
	}
	var remarks []remark
	for _, r := range t.rows {
		for _, text := range r.remarks() {
			remarks = append(remarks, remark{r, text})
		}
	}
	var notes doc.Notes
	for _, same := range groupBy(remarks, func(r remark) string { return r.text }) {
		who := list(same, func(r remark) doc.Text { return doc.Mono.Of(r.about.label()) })
		if len(same) == len(t.rows) {
			who = "All"
		}
		notes = append(notes, doc.Textf("%s: %s", who, same[0].text))
	}
	return notes
}

func (r *row) remarks() []string {
	var remarks []string
	if r.Detail != "" {
		remarks = append(remarks, string(r.Outcome)+": "+r.Detail)
	}
	if r.Slice != nil {
		remarks = append(remarks, "timed on a slice ("+formatInput(*r.Slice)+"), so it has no rank and no ratio")
	}
	if r.NoWarmUp && r.finished() {
		remarks = append(remarks, "too slow for a warm-up in the time allowed")
	}
	return append(remarks, r.Notes...)
}

// resources is the table of what else each contender used. It leaves out columns that nobody has a figure for.
func (t *table) resources() doc.Table {
	rows := filter(t.rows, (*row).finished)
	grid := doc.Table{Columns: doc.Words(t.task.labelKey())}
	for _, r := range rows {
		grid.Rows = append(grid.Rows, doc.Row{Cells: []doc.Text{r.labelText()}, Highlight: r.isDefault()})
	}
	for _, column := range []struct {
		name   string
		of     func(record.Sample) int64
		format func(float64) string
	}{
		{"anonymous", func(s record.Sample) int64 { return s.PeakAnon }, formatBytes},
		{"mapped", func(s record.Sample) int64 { return s.PeakMapped }, formatBytes},
		{"allocated", func(s record.Sample) int64 { return s.AllocBytes }, formatBytes},
		{"allocations", func(s record.Sample) int64 { return s.Allocs }, formatCount},
		{"GCs", func(s record.Sample) int64 { return s.GCs }, formatCount},
		{"page faults", func(s record.Sample) int64 { return s.MinorFaults + s.MajorFaults }, formatCount},
		{"disk read", func(s record.Sample) int64 { return s.DiskRead }, formatBytes},
		{"written", func(s record.Sample) int64 { return s.DiskWritten }, formatBytes},
		{"temporary", func(s record.Sample) int64 { return s.TempDisk }, formatBytes},
	} {
		cells := make([]string, len(rows))
		for i, r := range rows {
			cells[i] = unlessZero(gather(r.Samples, func(s record.Sample) float64 { return float64(column.of(s)) }).median(), column.format)
		}
		if cmp.Or(cells...) == "" {
			continue
		}
		grid.Columns = append(grid.Columns, doc.Numbers(column.name)...)
		for i, cell := range cells {
			grid.Rows[i].Cells = append(grid.Rows[i].Cells, doc.Plain(cell))
		}
	}
	return grid
}

// unlessZero formats a figure for which zero means that nothing was measured.
func unlessZero(v float64, format func(float64) string) string {
	if v == 0 {
		return ""
	}
	return format(v)
}

func plain(lines []string) []doc.Text {
	texts := make([]doc.Text, len(lines))
	for i, line := range lines {
		texts[i] = doc.Plain(line)
	}
	return texts
}
