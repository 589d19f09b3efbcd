package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// legend explains the columns and marks of every table of results.
const legend doc.Paragraph = "Times are medians of n samples, with their 95% interval from six samples on. " +
	"A rank is 1 more than the number of rows that are faster; = marks a tie, and ? an order that is not known. " +
	"× base is the throughput over the naive program's, or else the lowest rung's or the slowest row's. The ceiling only reads or copies the same bytes. " +
	"Memory is the peak of anonymous memory, which leaves out mapped files."

// namesNote says how to read the names of a task's strategies.
func namesNote(t *record.Task) doc.Notes {
	if t.Best == "" {
		return nil
	}
	return doc.Notes{doc.Textf("`default` is `%s`. The other names say what differs from it, and `--strategy` takes them as they are.", t.Best)}
}

// title names the table and its input.
func (r *Report) title(t *analysis.Table) string {
	name := t.LabelWithout(analysis.SizeFlag, analysis.WorkersFlag, analysis.CacheFlag, analysis.MemoryFlag)
	return t.Task.Name + " " + name + ": " + conditions(t) + r.commitOf(t)
}

func (r *Report) heading(level int, t *analysis.Table) doc.Heading {
	return doc.Heading{Level: level, Text: r.title(t)}
}

// results is the table of a case with its small print.
func results(t *analysis.Table) []doc.Block {
	grid := doc.Table{Columns: slices.Concat(doc.Numbers("#"), doc.Words("contender"),
		doc.Numbers("time", "±", "n", "throughput", "× base", "ceiling", "CPU", "memory", "projected"))}
	for _, r := range t.Rows {
		grid.Rows = append(grid.Rows, doc.Row{Cells: cells(r), Highlight: r.IsDefault()})
	}
	return []doc.Block{grid.WithoutEmptyColumns(), notes(t)}
}

func rankText(r *analysis.Row) string {
	sharing := items.Filter(r.Table.Ranked, func(other *analysis.Row) bool { return other.Rank == r.Rank })
	switch {
	case !slices.Contains(r.Table.Ranked, r):
		return ""
	case r.Rank == 0:
		return "?"
	case len(sharing) == 1:
		return strconv.Itoa(r.Rank)
	case analysis.AllTie(sharing):
		return fmt.Sprint("=", r.Rank)
	default:
		return fmt.Sprint(r.Rank, "?")
	}
}

func cells(r *analysis.Row) []doc.Text {
	cells := []doc.Text{doc.Plain(rankText(r)), label(r), timeText(r)}
	if !r.Finished() {
		return cells
	}
	t := r.Table
	var overBase, ofCeiling, projected string
	if base := t.Baseline(); base != nil {
		overBase = formatRatio(r.Rate() / base.Rate())
	}
	if !r.Whole() {
		cells[0] = "slice"
	} else {
		if ceiling := t.Ceiling(); ceiling != nil {
			ofCeiling = formatShare(r.SpeedOver(ceiling))
		}
		if t.Projection != nil {
			projected = formatSeconds(r.Seconds() * t.Projection.Factor)
		}
	}
	cells = append(cells, plain(interval(r), strconv.Itoa(len(r.Time)), throughput(r), overBase, ofCeiling, formatSeconds(r.Measure(lesson.CPU).Median()))...)
	return append(cells, memoryText(r), doc.Plain(projected))
}

func notes(t *analysis.Table) doc.Notes {
	var notes doc.Notes
	if p := t.Projection; p != nil {
		notes = append(notes, doc.Textf("Projected: the time for %s, %s this input. It is a projection, not a measurement.", p.Label, trimZeros(formatRatio(p.Factor))))
	}
	if t.Twinned != nil {
		notes = append(notes, doc.Textf("Noise floor: `%s` was entered twice, and the two medians differ by %s. No smaller gap counts. Its row has the samples of both.",
			t.Twinned.ShortName(), formatShare(t.NoiseFloor-1)))
	}
	if t.CheckedAgainst != "" {
		notes = append(notes, doc.Textf("No right answer is known: the others were checked against `%s`.", t.CheckedAgainst))
	}
	remarks := sharedRemarks(t.Rows, label, remarks)
	return slices.Concat(notes, plain(t.Notes...), versions(t.Rows), remarks)
}

// versions names the version of each program that has one, once.
func versions(rows []*analysis.Row) doc.Notes {
	named := func(r *analysis.Row) string { return r.Name + " " + r.Version }
	programs := items.Group(items.Filter(rows, func(r *analysis.Row) bool { return r.Version != "" }), named)
	if programs == nil {
		return nil
	}
	return doc.Notes{doc.Textf("Versions: %s.", list(programs, func(same []*analysis.Row) doc.Text { return doc.Plain(named(same[0])) }))}
}

// sharedRemarks gives each remark one line, led by the subjects that it is true of.
func sharedRemarks[T any](subjects []T, name func(T) doc.Text, remarksOn func(T) []string) doc.Notes {
	type remark struct {
		subject T
		text    string
	}
	var all []remark
	for _, subject := range subjects {
		for _, text := range remarksOn(subject) {
			all = append(all, remark{subject, text})
		}
	}
	return items.Map(items.Group(all, func(r remark) string { return r.text }), func(same []remark) doc.Text {
		who := list(same, func(r remark) doc.Text { return name(r.subject) })
		if len(same) == len(subjects) && len(same) > 1 {
			who = "All"
		}
		return doc.Textf("%s: %s", who, same[0].text)
	})
}

func remarks(r *analysis.Row) []string {
	var remarks []string
	if r.Detail != "" {
		remarks = append(remarks, string(r.Outcome)+": "+r.Detail)
	}
	if r.Slice != nil {
		remarks = append(remarks, "timed on a slice ("+formatInput(*r.Slice)+"), so only its throughput compares")
	}
	if aliases := r.Aliases(); len(aliases) > 0 {
		remarks = append(remarks, "the same code as "+strings.Join(aliases, " and "))
	}
	return append(remarks, r.Notes...)
}

// resources is the table of what else each contender used, in medians.
func resources(t *analysis.Table) doc.Table {
	rows := items.Filter(t.Rows, (*analysis.Row).Finished)
	grid := doc.Table{Columns: append(doc.Words("contender"), doc.Numbers("n")...)}
	for _, r := range rows {
		grid.Rows = append(grid.Rows, doc.Row{Cells: []doc.Text{label(r), counts(r)}, Highlight: r.IsDefault()})
	}
	for _, column := range []struct {
		name   string
		of     func(record.Sample) int64
		format func(float64) string
	}{
		{"resident", func(s record.Sample) int64 { return s.PeakRSS }, formatBytes},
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
		grid.Columns = append(grid.Columns, doc.Numbers(column.name)...)
		for i, r := range rows {
			median := stats.Of(r.Samples, func(s record.Sample) float64 { return float64(column.of(s)) }).Median()
			grid.Rows[i].Cells = append(grid.Rows[i].Cells, doc.Plain(unlessZero(median, column.format)))
		}
	}
	return grid.WithoutEmptyColumns()
}
