package analysis

import (
	"cmp"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// onEngine reports whether it ran on a cluster's engine.
func (r *Row) onEngine() bool { return r.On != "" }

// Phase returns one phase of every sample, in seconds.
func (r *Row) Phase(of func(wall time.Duration, p record.Phases) time.Duration) stats.Sample {
	return stats.Of(r.Samples, func(s record.Sample) float64 {
		return max(0, of(s.Wall, *cmp.Or(s.Phases, &record.Phases{Work: s.Wall})).Seconds())
	})
}

// StartUp is the phase in which an engine starts and stops.
func StartUp(wall time.Duration, p record.Phases) time.Duration { return wall - p.Work - p.Combine }

// Work is the phase from the start of the first shard to the end of the last.
func Work(_ time.Duration, p record.Phases) time.Duration { return p.Work }

// Combining is the phase in which partial results are merged.
func Combining(_ time.Duration, p record.Phases) time.Duration { return p.Combine }

// Job is the work and the combining: what is left on an engine that is already running.
func Job(_ time.Duration, p record.Phases) time.Duration { return p.Work + p.Combine }

// Cluster is what a table shows of one engine.
type Cluster struct {
	// Rows holds our runs on it that finished, from the fewest shards. There is at least one.
	Rows []*Row
	// Peer is the fastest other program on it, or nil.
	Peer *Row
}

// Clusters returns the engines on which we finished.
func (t *Table) Clusters() []Cluster {
	ours := items.Filter(t.Rows, func(r *Row) bool { return r.Kind == record.Engine && r.Whole() })
	slices.SortStableFunc(ours, func(a, b *Row) int { return cmp.Or(cmp.Compare(a.On, b.On), a.Shards-b.Shards) })
	return items.Map(items.Group(ours, func(r *Row) string { return r.On }), func(rows []*Row) Cluster {
		return Cluster{rows, items.Find(t.Rows, func(r *Row) bool { return r.Kind == record.Peer && r.On == rows[0].On && r.Whole() })}
	})
}

// ShardCost is the seconds that one more shard adds to the job. It takes two numbers of shards, each with enough samples.
func (c Cluster) ShardCost() (seconds float64, known bool) {
	few, many := c.Rows[0], c.Rows[len(c.Rows)-1]
	if few.Shards == many.Shards || !few.Judged() || !many.Judged() {
		return 0, false
	}
	return max(0, many.Phase(Job).Median()-few.Phase(Job).Median()) / float64(many.Shards-few.Shards), true
}

// BreakEven projects the input size from which that many machines, with a shard each, beat one process.
// They save size/rate × (1 - 1/machines) seconds, which must pay for the start-up, the shards and the combining.
func (c Cluster) BreakEven(machines int) (size float64, known bool) {
	few := c.Rows[0]
	single := few.Table.Default()
	cost, known := c.ShardCost()
	if !known || single == nil || !single.Judged() {
		return 0, false
	}
	n := float64(machines)
	overhead := few.Phase(StartUp).Median() + n*cost + few.Phase(Combining).Median()
	return single.Rate() * overhead * n / (n - 1), true
}
