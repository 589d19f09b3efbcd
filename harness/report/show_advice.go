package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// Recommend prints the strategy to use for each task within the limits.
// Where the run cannot tell, it prints the run that would; it reports whether it could tell for any.
func (r *Report) Recommend(w io.Writer, l Limits) (answered bool, err error) {
	cards := adviceCards(filter(r.tasks, l.covers), l)
	answered = slices.ContainsFunc(r.tasks, func(t *task) bool { return l.covers(t) && t.advise(l) != nil })
	if len(cards) == 0 {
		absent := task{Task: &record.Task{Name: cmp.Or(l.Task, "TASK")}}
		cards = append(cards, absent.adviceCard(l))
	}
	return answered, doc.WriteText(w, append(r.warnings(), cards)...)
}

// recommendations says what to use for each task, after any blocks that lead in. Corners alone give no advice.
func (r *Report) recommendations(leadIn ...doc.Block) []doc.Block {
	tasks := r.usualTasks()
	if len(tasks) == 0 {
		return nil
	}
	return slices.Concat([]doc.Block{whatToUse}, leadIn, []doc.Block{adviceCards(tasks, Limits{})})
}

func adviceCards(tasks []*task, l Limits) doc.Cards {
	var cards doc.Cards
	for _, t := range tasks {
		cards = append(cards, t.adviceCard(l))
	}
	return cards
}

// overview is the recommendations at a glance, where there are several.
func (r *Report) overview() []doc.Block {
	grid := doc.Table{Columns: slices.Concat(doc.Words("task", "against the best peer", "use"), doc.Numbers("input", "time", "memory"))}
	for _, t := range r.tasks {
		a := t.advise(Limits{})
		if a == nil {
			continue
		}
		choice, standing := a.choice, doc.Text("none was ranked")
		if peer := choice.table.bestPeer(); peer != nil {
			standing = doc.Join(" ", lead(choice, peer), doc.Plain(peer.Name))
		}
		grid.Add(doc.Plain(t.Name), standing, choice.labelText(), doc.Plain(choice.table.size()), choice.timeText(), choice.peakText())
	}
	if len(grid.Rows) < 2 {
		return nil
	}
	return []doc.Block{grid, doc.Paragraph(doc.Markup("Above 1× we are faster than the peer. A star marks the default, which needs no `--strategy`."))}
}

func (t *task) adviceCard(l Limits) doc.Card {
	card := doc.Card{Title: t.Name, Subtitle: t.Summary}
	a := t.advise(l)
	if a == nil {
		card.Blocks = t.noAdvice(l)
		return card
	}
	choice, table := a.choice, a.choice.table
	card.Figure, card.Legend = table.formatRate(choice.rate()), "on "+formatInput(table.Input)

	facts := doc.List{
		doc.Textf("Use `%s`%s.", choice.Name, choice.defaultMark()),
		doc.Textf("It takes **%s** (%s) and %s of memory on the %s case: %s.",
			formatSeconds(choice.time.median()), choice.spread(), formatBytes(choice.peak()), table.Name, conditions(table)),
		a.margin(),
	}
	if standard := table.rankedRow(t.Best); standard != nil && standard != choice && standard != a.runnerUp {
		facts = append(facts, doc.Textf("It %s the default, which needs %s.", choice.versus(standard), formatBytes(standard.peak())))
	}
	if peer := table.bestPeer(); peer != nil {
		facts = append(facts, doc.Textf("It %s %s, the best peer.", choice.versus(peer), peer.Name))
		if choice.against(peer) < 0 {
			card.Figure, card.Legend = formatRatio(choice.speedOver(peer)), "as fast as "+peer.Name
		}
	}
	if held := table.Params.Memory; l.MaxMemory > 0 && t.takes(memoryFlag) && (held == 0 || held > l.MaxMemory) {
		facts = append(facts, doc.Textf("Nothing held it to your limit, so another input may need more. `%s` times the strategies under it.", l.command(t)))
	}
	if p := table.Projection; p != nil {
		facts = append(facts, doc.Textf("A projection, not measured: %s would take %s.", p.Label, formatSeconds(choice.time.median()*p.Factor)))
	}
	for _, same := range groupBy(t.exceptions(l, choice), func(r *row) string { return r.Name }) {
		facts = append(facts, doc.Textf("On %s, use `%s`.", list(same, func(r *row) doc.Text { return doc.Plain(r.table.Name) }), same[0].Name))
	}
	card.Blocks = []doc.Block{facts}
	if t.lessons != nil {
		card.Blocks = append(card.Blocks,
			doc.Code{Language: "sh", Source: t.lessons.Recipe.Command(choice.Name, choice.settings())},
			doc.Details{Summary: "In Go", Blocks: []doc.Block{doc.Code{Language: "go", Source: t.lessons.Recipe.Go(choice.Name, choice.settings())}}})
	}
	return card
}

func (r *row) defaultMark() string {
	if r.isDefault() {
		return " (the default)"
	}
	return ""
}

// conditions says what a table was measured on.
func conditions(t *table) string {
	workers, _ := t.value(workersFlag)
	parts := []string{cmp.Or(formatInput(t.Input), t.size()), plural(int(workers), "worker"), t.spell(cacheFlag) + " cache"}
	if !t.atDefault(memoryFlag) {
		parts = append(parts, "capped at "+t.spell(memoryFlag))
	}
	return strings.Join(filter(parts, func(s string) bool { return s != "" }), ", ")
}

// versus compares two rows' speed, as the middle of a sentence.
func (r *row) versus(other *row) doc.Text {
	switch r.against(other) {
	case -1:
		return doc.Textf("is **%s** as fast as", formatRatio(r.speedOver(other)))
	case 1:
		return doc.Textf("takes **%s** as long as", formatRatio(other.speedOver(r)))
	default:
		return doc.Textf("ties, at %s the speed, with", formatRatio(r.speedOver(other)))
	}
}

func (a *advice) margin() doc.Text {
	choice, second := a.choice, a.runnerUp
	if second == nil {
		return "There is no runner-up: no other strategy finished within these limits."
	}
	why := ""
	switch {
	case !slices.Contains(a.tied, second) || choice.speedOver(second) > closeTime:
	case choice.peak()*sameMemory < second.peak():
		why = fmt.Sprintf(" That one needs more memory (%s).", formatBytes(second.peak()))
	case choice.complexity() < second.complexity():
		why = " That one is less simple."
	case choice.isDefault() && second.losesElsewhere():
		why = " That one falls behind in other cases."
	}
	return doc.Textf("It %s the runner-up, `%s`%s.%s", choice.versus(second), second.Name, second.defaultMark(), why)
}

// noAdvice says why the run has no answer, and which run would have one.
func (t *task) noAdvice(l Limits) []doc.Block {
	var verified []*row
	for _, table := range t.evidence(l) {
		verified = append(verified, l.verified(table)...)
	}
	why := doc.Text("This run has no verified result under these conditions. This one would tell:")
	command := l.command(t)
	switch {
	case len(verified) > 0:
		smallest := slices.MinFunc(verified, smallerFirst)
		why = doc.Textf("No strategy in this run kept within %s: the smallest, `%s`, needed %s. This run would tell whether any can:",
			round(formatBytes(float64(l.MaxMemory))), smallest.Name, formatBytes(smallest.peak()))
		if !t.takes(memoryFlag) {
			command += " --matrix"
		}
	case slices.ContainsFunc(l.cases(t), func(t *table) bool { return l.admits(t) && !t.Done }):
		return []doc.Block{doc.List{doc.Markup("The run was stopped before it had an answer. Repeat its command with `--resume`.")}}
	case len(t.corners) > 0 && len(l.cases(t)) == 0:
		why = "This run timed only corners, and no general advice rests on those. This one would tell:"
	case l.Case != "" && len(t.tables) > 0 && !slices.ContainsFunc(l.cases(t), func(t *table) bool { return t.Name == l.Case }):
		kinds := groupBy(t.tables, func(t *table) string { return t.Name })
		why = doc.Textf("This run's cases are %s. If the task has that one, this run would tell:",
			list(kinds, func(same []*table) doc.Text { return doc.Plain(same[0].Name) }))
	}
	return []doc.Block{doc.List{why}, doc.Code{Language: "sh", Source: command}}
}

// command is the run that times a task under these limits.
func (l Limits) command(t *task) string {
	words := []string{"bench", "run", t.Name}
	if l.Case != "" {
		words = append(words, "--case", l.Case)
	}
	for _, s := range (record.Params{Workers: l.Workers, Memory: l.MaxMemory, Cold: l.Cache == "cold"}).Settings() {
		words = append(words, "--"+s.Flag, s.Text)
	}
	return shellquote.Join(words...)
}
