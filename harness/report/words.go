package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// label is a row's name in a table. A strategy's can be pasted into --strategy.
func label(r *analysis.Row) doc.Text {
	switch {
	case r.Ours():
		return doc.Mono.Of(r.ShortName())
	case r.Kind == record.Base:
		return doc.Textf("base `%s`", r.Table.Shorten(r.BaseOf))
	default:
		return doc.Plain(r.Name)
	}
}

// timeText is the median time, or the outcome of a row that has none.
func timeText(r *analysis.Row) doc.Text {
	switch {
	case r.Finished():
		return doc.Plain(formatSeconds(r.Seconds()))
	case r.Failed():
		return doc.Bad.Of(string(r.Outcome))
	default:
		return doc.Unsure.Of(string(r.Outcome))
	}
}

func timeAndCount(r *analysis.Row) doc.Text {
	if !r.Finished() {
		return timeText(r)
	}
	return doc.Textf("%s (n=%d)", timeText(r), len(r.Time))
}

// counts gives each row's number of samples, as in "10+3".
func counts(rows ...*analysis.Row) doc.Text {
	return doc.Join("+", items.Map(rows, func(r *analysis.Row) doc.Text { return doc.Textf("%d", len(r.Time)) })...)
}

// interval is the 95% interval of the median time, or "" if the samples are too few for one.
func interval(r *analysis.Row) string {
	lo, hi, ok := r.Time.Interval()
	if !ok {
		return ""
	}
	return fmt.Sprintf("±%.0f%%", 100*max(hi/r.Seconds()-1, 1-lo/r.Seconds()))
}

func spread(r *analysis.Row) string { return joinParts(interval(r), fmt.Sprint("n=", len(r.Time))) }

func memoryText(r *analysis.Row) doc.Text {
	if !r.Finished() {
		return ""
	}
	return doc.Plain(unlessZero(r.Memory(), formatBytes))
}

// lead is a row's speed over another's, marked with the verdict.
func lead(r, other *analysis.Row) doc.Text {
	if !r.Whole() || !other.Whole() {
		return ""
	}
	return markedRatio(r.SpeedOver(other), r.Against(other))
}

func markedRatio(speed float64, v stats.Verdict) doc.Text {
	ratio := formatRatio(speed)
	return [...]doc.Text{
		stats.Less: doc.Good.Of(ratio), stats.More: doc.Bad.Of(ratio),
		stats.Tie: doc.Unsure.Of("tie, " + ratio), stats.Unknown: doc.Unsure.Of(ratio + "?"),
	}[v]
}

func throughput(r *analysis.Row) string { return formatWork(r.Table, r.Rate()) + "/s" }

// formatWork gives an amount of input in the table's unit.
func formatWork(t *analysis.Table, amount float64) string {
	switch {
	case !t.CountsRows():
		return formatBytes(amount)
	case t.Input.Rows == 0:
		return formatCount(amount) + " runs"
	default:
		return formatCount(amount) + " rows"
	}
}

// setting returns a table's setting in words.
func setting(t *analysis.Table, flag string) string {
	v, known := t.Value(flag)
	switch {
	case flag == analysis.MemoryFlag && !known:
		return "no cap"
	case !known:
		return "default"
	case flag == analysis.SizeFlag && t.Task.SizeInRows:
		return trimZeros(formatCount(v)) + " rows"
	case flag == analysis.SizeFlag:
		return trimZeros(formatBytes(v))
	case flag == analysis.WorkersFlag || flag == analysis.KeysFlag:
		return humanize.Comma(int64(v))
	default:
		return t.Setting(flag)
	}
}

// size is the input in the task's unit or, for a case that was never opened, what was asked for.
func size(t *analysis.Table) string {
	switch {
	case t.Input.Bytes == 0 && t.Input.Rows == 0 && t.Params.Size != 0:
		return setting(t, analysis.SizeFlag)
	case t.CountsRows():
		return formatInput(record.Input{Rows: t.Input.Rows})
	default:
		return formatInput(record.Input{Bytes: t.Input.Bytes})
	}
}

// conditions says what a table was measured on.
func conditions(t *analysis.Table) string {
	var workers, limit string
	if n, _ := t.Value(analysis.WorkersFlag); t.Task.Best != "" {
		workers = plural(int(n), "worker")
	}
	if !t.AtDefault(analysis.MemoryFlag) {
		limit = "capped at " + t.Setting(analysis.MemoryFlag)
	}
	return joinParts(cmp.Or(formatInput(t.Input), size(t)), workers, t.Setting(analysis.CacheFlag)+" cache", limit)
}

// joinParts puts commas between the parts that are not empty.
func joinParts(parts ...string) string {
	return strings.Join(items.Filter(parts, func(s string) bool { return s != "" }), ", ")
}

// list joins a text for each item with commas.
func list[T any](all []T, text func(T) doc.Text) doc.Text {
	return doc.Join(", ", items.Map(all, text)...)
}

// and joins one or more texts as in "a, b and c".
func and(texts []doc.Text) doc.Text {
	last := len(texts) - 1
	return doc.Join(" and ", doc.Join(", ", texts[:last]...), texts[last])
}

func plain(lines ...string) []doc.Text { return items.Map(lines, doc.Plain) }

func capital(phrase string) string {
	first, length := utf8.DecodeRuneInString(phrase)
	if length == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + phrase[length:]
}

// sentence gives a phrase its capital and its full stop.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	return strings.TrimSuffix(capital(phrase), ".") + "."
}
