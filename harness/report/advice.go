package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Limits narrow a recommendation. The zero value asks for the best of every task.
type Limits struct {
	Task string
	// Case names the kind of input, such as "postgres-key". Empty means the task's first.
	Case string
	// MaxMemory is the largest resident size allowed.
	MaxMemory int64
	Workers   int
	// Cache is "hot" or "cold". Empty means as in the task's first case.
	Cache string
}

func (l Limits) analysis() analysis.Limits {
	return analysis.Limits{Case: l.Case, MaxMemory: l.MaxMemory, Workers: l.Workers, Cache: l.Cache}
}

// Recommend prints the strategy to use for each task within the limits.
// Where the run cannot tell, it prints the run that would; it reports whether it could tell for any.
func (r *Report) Recommend(w io.Writer, l Limits) (answered bool, err error) {
	tasks := items.Filter(r.results.Tasks, func(t *analysis.Task) bool { return t.HasStrategies() && cmp.Or(l.Task, t.Name) == t.Name })
	if len(tasks) == 0 {
		if race := r.answers(); l.Task == "" && race != nil {
			return true, doc.WriteText(w, append(r.warnings(), race...)...)
		}
		tasks = append(tasks, &analysis.Task{Task: &record.Task{Name: cmp.Or(l.Task, "TASK")}})
	}
	answered = slices.ContainsFunc(tasks, func(t *analysis.Task) bool { return t.Advise(l.analysis()) != nil })
	return answered, doc.WriteText(w, append(r.warnings(), r.adviceCards(tasks, l))...)
}

func (r *Report) adviceCards(tasks []*analysis.Task, l Limits) doc.Cards {
	return items.Map(tasks, func(t *analysis.Task) doc.Card {
		card := doc.Card{Title: t.Name, Subtitle: t.Summary}
		a := t.Advise(l.analysis())
		if a == nil {
			card.Blocks = noAdvice(t, l)
			return card
		}
		card.Blocks = append([]doc.Block{r.reasons(t, a, l)}, r.usage(a.Choice)...)
		for _, other := range t.Exceptions(l.analysis(), a.Choice) {
			exception := append(doc.List{doc.Textf("On %s, use `%s`.", other.Table.Name, other.Name)}, r.caveats(other)...)
			card.Blocks = append(card.Blocks, exception, r.command(other))
		}
		if peer := a.Choice.Table.BestPeer(); peer != nil && a.Choice.Against(peer) == stats.Less {
			card.Figure, card.Legend = formatRatio(a.Choice.SpeedOver(peer)), fmt.Sprintf("as fast as %s (n=%s)", peer.Name, counts(a.Choice, peer))
		}
		return card
	})
}

func (r *Report) reasons(t *analysis.Task, a *analysis.Advice, l Limits) doc.List {
	choice, table := a.Choice, a.Choice.Table
	facts := doc.List{
		doc.Textf("Use `%s`%s.", choice.Name, defaultMark(choice)),
		doc.Textf("It takes **%s** (%s) and %s of memory on the %s case: %s.",
			formatSeconds(choice.Seconds()), spread(choice), formatBytes(choice.Memory()), table.Name, conditions(table)+r.commitOf(table)),
	}
	if !choice.Judged() {
		facts[0] = doc.Textf("Keep `%s` (the default). The samples are too few to advise on; `--count 6` takes enough.", choice.Name)
	}
	if second := a.RunnerUp; second != nil {
		facts = append(facts, versus(choice, second, doc.Textf("the runner-up, `%s`", second.ShortName())))
	}
	if standard := table.Default(); standard != nil && standard.Whole() && standard != choice && standard != a.RunnerUp {
		facts = append(facts, versus(choice, standard, "the default"))
	}
	if other := a.SavesOver; other != nil {
		facts = append(facts, doc.Textf("Memory decides: `%s` needs %s.", other.ShortName(), formatBytes(other.Memory())))
	}
	if peer := table.BestPeer(); peer != nil && peer.Whole() {
		facts = append(facts, versus(choice, peer, doc.Textf("the best peer, %s, which needs %s", peer.Name, formatBytes(peer.Memory()))))
	}
	if naive := table.Naive(); naive != nil && naive.Whole() {
		facts = append(facts, versus(choice, naive, "the naive program"))
	}
	if limit := table.Params.Memory; l.MaxMemory > 0 && takesMemory(t) && (limit == 0 || limit > l.MaxMemory) {
		facts = append(facts, doc.Textf("Nothing held it to your limit, so another input may need more. `%s` times the strategies under it.", l.run(t)))
	}
	if p := table.Projection; p != nil {
		facts = append(facts, doc.Textf("A projection, not measured: %s would take %s.", p.Label, formatSeconds(choice.Seconds()*p.Factor)))
	}
	return append(facts, r.caveats(choice)...)
}

func defaultMark(r *analysis.Row) string {
	if r.IsDefault() {
		return " (the default)"
	}
	return ""
}

// versus is a sentence on a row's speed beside another's.
func versus(r, other *analysis.Row, name doc.Text) doc.Text {
	ratio, n := formatRatio(r.SpeedOver(other)), counts(r, other)
	switch r.Against(other) {
	case stats.Less:
		return doc.Textf("It is **%s** as fast as %s (n=%s).", ratio, name, n)
	case stats.More:
		return doc.Textf("It takes **%s** as long as %s (n=%s).", formatRatio(other.SpeedOver(r)), name, n)
	case stats.Tie:
		return doc.Textf("It ties with %s (%s the speed, n=%s).", name, ratio, n)
	default:
		return doc.Textf("It is not known how it compares with %s (%s the speed, n=%s).", name, ratio, n)
	}
}

// usage shows how to use a strategy, from the shell and from Go.
func (r *Report) usage(choice *analysis.Row) []doc.Block {
	blocks := []doc.Block{r.command(choice)}
	// The lesson's example has files and columns of its own, which would pass for the user's.
	if recipe := r.lessonsOf(choice.Table.Task.Name).Recipe; recipe != nil && !choice.Table.Run.Own {
		example := doc.Code{Language: "go", Source: recipe.Go(choice.Name, choice.Table.Tuning())}
		blocks = append(blocks, doc.Details{Summary: "An example in Go", Blocks: []doc.Block{
			doc.Paragraph("The same strategy from Go, on other files and columns than those that were timed:"), example,
		}})
	}
	return blocks
}

// command is the command that was timed. Where the record does not hold it, the lesson's example stands in.
func (r *Report) command(choice *analysis.Row) doc.Code {
	t := choice.Table
	if recipe := r.lessonsOf(t.Task.Name).Recipe; t.Args == nil && recipe != nil {
		return doc.Code{Language: "sh", Source: recipe.Command(choice.Name, t.Tuning())}
	}
	args := items.Map(t.Args, func(arg string) string { return strings.ReplaceAll(arg, "{output}", "OUTPUT") })
	words := shellquote.Join(append([]string{"bench", "do", t.Task.Name}, args...)...)
	return doc.Code{Language: "sh", Source: words + " " + lesson.Flags(choice.Name, t.Tuning())}
}

func takesMemory(t *analysis.Task) bool { return slices.Contains(t.Task.Sweeps, analysis.MemoryFlag) }

// noAdvice says why the run has no answer, and which run would have one.
func noAdvice(t *analysis.Task, l Limits) []doc.Block {
	why := doc.Text("This run has no verified result under these conditions. This one would tell:")
	command, candidates, matching := l.run(t), t.Candidates(l.analysis()), t.Matching(l.analysis())
	resident := stats.Of(candidates, (*analysis.Row).Resident)
	switch {
	case len(candidates) > 0 && l.MaxMemory > 0 && resident[0] > float64(l.MaxMemory):
		smallest := items.Find(candidates, func(r *analysis.Row) bool { return r.Resident() == resident[0] })
		why = doc.Textf("No strategy in this run kept within %s: the smallest, `%s`, had a resident size of %s. This run would tell whether any can:",
			trimZeros(formatBytes(float64(l.MaxMemory))), smallest.Name, formatBytes(resident[0]))
		if !takesMemory(t) {
			command += " --matrix"
		}
	case slices.ContainsFunc(matching, func(t *analysis.Table) bool { return !t.Done }):
		return []doc.Block{doc.List{doc.Markup("The run was stopped before it had an answer. Repeat its command with `--resume`.")}}
	case len(candidates) > 0:
		return []doc.Block{doc.List{doc.Markup("The samples are too few to advise on. Repeat the run with `--count 6`.")}}
	case len(t.Corners) > 0 && len(t.Tables) == 0 && l.Case == "":
		why = "This run timed only corners, and no general advice rests on those. This one would tell:"
	case l.Case != "" && len(t.Tables) > 0 && len(t.Matching(analysis.Limits{Case: l.Case})) == 0:
		kinds := items.Group(t.Tables, func(t *analysis.Table) string { return t.Name })
		why = doc.Textf("This run's cases are %s. If the task has that one, this run would tell:",
			list(kinds, func(same []*analysis.Table) doc.Text { return doc.Plain(same[0].Name) }))
	}
	return []doc.Block{doc.List{why}, doc.Code{Language: "sh", Source: command}}
}

// run is the command that times a task under these limits.
func (l Limits) run(t *analysis.Task) string {
	words := []string{"bench", "run", t.Name}
	if l.Case != "" {
		words = append(words, "--case", l.Case)
	}
	for _, s := range (record.Params{Workers: l.Workers, Memory: l.MaxMemory, Cold: l.Cache == "cold"}).Settings() {
		words = append(words, "--"+s.Flag, s.Text)
	}
	return shellquote.Join(words...)
}
