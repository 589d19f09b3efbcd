package report

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
)

// engines shows each task's race on cluster engines.
func (r *Report) engines() []doc.Block {
	var blocks []doc.Block
	for _, task := range r.results.Tasks {
		for _, t := range task.OnEngines {
			blocks = append(blocks, r.heading(3, t), phaseGrid(t), append(engineFindings(t), notes(t)...))
		}
	}
	if blocks == nil {
		return nil
	}
	return append([]doc.Block{doc.Heading{Level: 2, Text: "On a cluster"}, doc.Paragraph(
		"Start-up is the engine's start and stop. Work runs from the first shard's start to the last one's end. " +
			"The size from which machines pay is a projection: it takes each to be as fast as this one, with the input at hand. " +
			"It is the single process's rate × (start-up + N × the cost of a shard + combine) × N / (N - 1).")}, blocks...)
}

func phaseGrid(t *analysis.Table) doc.Table {
	grid := doc.Table{Columns: append(doc.Words("contender"), doc.Numbers("time", "start-up", "work", "combine", "n")...)}
	for _, r := range t.Rows {
		phase := func(s stats.Sample) doc.Text { return doc.Plain(unlessZero(s.Median(), formatSeconds)) }
		switch {
		case r.IsDefault():
			grid.Add("one process", timeText(r), "", "", "", counts(r))
		case r.On == "":
		case r.Finished():
			grid.Add(label(r), timeText(r), phase(r.Phase(analysis.StartUp)), phase(r.Phase(analysis.Work)), phase(r.Phase(analysis.Combining)), counts(r))
		default:
			grid.Add(label(r), timeText(r))
		}
	}
	return grid
}

func engineFindings(t *analysis.Table) doc.Notes {
	var notes doc.Notes
	for _, c := range t.Clusters() {
		job := func(r *analysis.Row) stats.Sample { return r.Phase(analysis.Job) }
		ours := slices.MinFunc(c.Rows, func(a, b *analysis.Row) int { return cmp.Compare(job(a).Median(), job(b).Median()) })
		if c.Peer != nil && job(ours).Median() > 0 {
			ratio := markedRatio(job(c.Peer).Median()/job(ours).Median(), stats.Compare(job(ours), job(c.Peer), t.NoiseFloor))
			notes = append(notes, doc.Textf("Without start-up, the speed of %s over %s: %s (n=%s).", ours.Name, c.Peer.Name, ratio, counts(ours, c.Peer)))
		}
		var sizes []doc.Text
		for _, machines := range []int{2, 8, 64} {
			if size, known := c.BreakEven(machines); known {
				sizes = append(sizes, doc.Textf("%d machines from %s", machines, formatWork(t, size)))
			}
		}
		if sizes == nil {
			notes = append(notes, doc.Textf("%s: a projection needs two numbers of `--shards`, and %d samples of each row.", ours.On, stats.MinSamples))
			continue
		}
		cost, _ := c.ShardCost()
		notes = append(notes, doc.Textf("%s: one more shard costs %s. **Projected, not measured:** it would pay on %s.", ours.On, formatSeconds(cost), and(sizes)))
	}
	return notes
}
