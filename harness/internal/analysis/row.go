package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Row is one contender's result.
type Row struct {
	*record.Result
	Table *Table
	// Time is in seconds. It is nil unless the contender finished.
	Time stats.Sample
	// Rank is 1 more than the number of rows that are faster, or 0 if the row has none.
	Rank int
}

// Finished reports whether the contender gave the right answer, and so has a time.
func (r *Row) Finished() bool { return r.Time != nil }

// Whole reports whether it finished the whole input, not a slice.
func (r *Row) Whole() bool { return r.Finished() && r.Slice == nil }

// Judged reports whether it has enough samples on the whole input for a verdict.
func (r *Row) Judged() bool { return r.Whole() && len(r.Time) >= stats.MinSamples }

// Ours reports whether it is one of the task's strategies.
func (r *Row) Ours() bool { return r.Kind == record.Strategy }

// Foreign reports whether it is a peer or a user's command.
func (r *Row) Foreign() bool { return r.Kind == record.Peer || r.Kind == record.Command }

// Repeat reports whether it is another row entered again, as a twin or in the base build.
func (r *Row) Repeat() bool { return r.Kind == record.Twin || r.Kind == record.Base }

// UnderTest reports whether it is code that the user is working on, which peers and ceilings are not.
func (r *Row) UnderTest() bool {
	return r.Ours() || r.Kind == record.Command || r.Kind == record.Engine
}

// IsDefault reports whether it is the default strategy.
func (r *Row) IsDefault() bool { return r.Ours() && r.Name == r.Table.Task.Best }

// Faulty reports whether it was wrong or crashed.
func (r *Row) Faulty() bool { return r.Outcome == record.Wrong || r.Outcome == record.Crashed }

// HitLimit reports whether it ran out of time or memory, which unlike a crash is a fair result.
func (r *Row) HitLimit() bool { return r.Outcome == record.OverMemory || r.Outcome == record.TimedOut }

// Failed reports whether it was tried and did not finish.
func (r *Row) Failed() bool { return r.Faulty() || r.HitLimit() }

// Measure returns one quantity of every sample.
func (r *Row) Measure(m lesson.Measure) stats.Sample {
	// Mapped files are the kernel's cache, so they count only where a system does not tell them apart.
	anonymous := slices.ContainsFunc(r.Samples, func(s record.Sample) bool { return s.PeakAnon > 0 })
	return stats.Of(r.Samples, func(s record.Sample) float64 {
		memory := s.PeakRSS
		if anonymous {
			memory = s.PeakAnon
		}
		return [...]float64{
			lesson.Time: s.Wall.Seconds(), lesson.CPU: s.CPU.Seconds(), lesson.Memory: float64(memory),
			lesson.Allocated: float64(s.AllocBytes), lesson.TempDisk: float64(s.TempDisk),
		}[m]
	})
}

// Seconds is the median time.
func (r *Row) Seconds() float64 { return r.Time.Median() }

// Memory is the most anonymous memory that any of its runs held.
func (r *Row) Memory() float64 { return r.Measure(lesson.Memory).Max() }

// Resident is the largest resident size of any of its runs, mapped files included.
func (r *Row) Resident() float64 {
	return stats.Of(r.Samples, func(s record.Sample) float64 { return float64(s.PeakRSS) }).Max()
}

// input is what the contender really ran on.
func (r *Row) input() record.Input { return *cmp.Or(r.Slice, &r.Table.Input) }

// Work is the size of the input that it ran on, in the table's unit. It is at least 1.
func (r *Row) Work() float64 {
	if r.Table.CountsRows() {
		return float64(max(r.input().Rows, 1))
	}
	return float64(max(r.input().Bytes, 1))
}

// Rate is the work done in a second.
func (r *Row) Rate() float64 { return r.Work() / r.Seconds() }

// SpeedOver is above 1 if r has the lower median time.
func (r *Row) SpeedOver(other *Row) float64 { return other.Seconds() / r.Seconds() }

// Against says whether r takes less time than other.
func (r *Row) Against(other *Row) stats.Verdict {
	return stats.Compare(r.Time, other.Time, noiseFloor(r, other))
}

// RateAgainst says whether r takes less time than other for equal work, which allows for slices.
func (r *Row) RateAgainst(other *Row) stats.Verdict {
	return stats.Compare(r.Time.Times(other.Work()/r.Work()), other.Time, noiseFloor(r, other))
}

func noiseFloor(a, b *Row) float64 { return max(a.Table.NoiseFloor, b.Table.NoiseFloor) }

func (r *Row) slowerThan(other *Row) bool { return r.Against(other) == stats.More }

func fasterFirst(a, b *Row) int { return cmp.Compare(a.Seconds(), b.Seconds()) }

// unbeaten returns the rows that no other is faster than.
func unbeaten(rows []*Row) []*Row {
	return items.Filter(rows, func(r *Row) bool { return !slices.ContainsFunc(rows, r.slowerThan) })
}

// OnFront reports whether no row is faster than r in no more memory.
func (r *Row) OnFront() bool {
	return r.Judged() && !slices.ContainsFunc(r.Table.Ranked, func(other *Row) bool {
		return other.Memory() > 0 && other.Memory() <= r.Memory() && r.slowerThan(other)
	})
}

// Aliases names the other strategies that run the same code.
func (r *Row) Aliases() []string {
	names := []string{r.Resolved}
	for _, result := range r.Table.Results {
		if result.Outcome == record.Same && result.SameAs == r.Name && result.Name != r.Resolved {
			names = append(names, result.Name)
		}
	}
	return items.Filter(names, func(name string) bool { return name != "" && name != r.Name })
}

// ShortName is a strategy's shortest name that --strategy takes. Other contenders keep theirs.
func (r *Row) ShortName() string {
	if !r.Ours() {
		return r.Name
	}
	return r.Table.Shorten(r.Name)
}

// Shorten cuts a strategy's name down to its changes from the default.
func (t *Table) Shorten(strategy string) string {
	return cmp.Or(strings.Join(ChangedChoices(t.Task.Best, strategy), "/"), "default")
}

// ChangedChoices lists the choices, such as "read=mmap", that the strategy named to makes and from does not.
func ChangedChoices(from, to string) []string {
	old := strings.Split(from, "/")
	return items.Filter(strings.Split(to, "/"), func(choice string) bool { return !slices.Contains(old, choice) })
}
