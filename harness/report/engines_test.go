package report

import (
	"slices"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// onSpark is a row with 10 s of start-up, and this much work and combining.
func onSpark(name string, shards int, work, combine time.Duration) *record.Result {
	r := &record.Result{Name: name, Kind: record.Engine, On: "spark", Shards: shards, Outcome: record.OK}
	if shards == 0 {
		r.Kind = record.Peer
	}
	sample := record.Sample{Wall: 10*time.Second + work + combine, Phases: &record.Phases{Work: work, Combine: combine}}
	r.Samples = slices.Repeat([]record.Sample{sample}, 3)
	return r
}

func TestEnginesHaveTheirOwnTableAndAProjection(t *testing.T) {
	usual := store(t, runOf(plainCase(timed(best, 100, 10), timed("duckdb", 300, 10))))
	cluster := store(t, runOf(plainCase(taking(best, 100, 100, 100), onSpark("Spark SQL", 0, 8*time.Second, 0),
		onSpark("spark/shards=2", 2, time.Second, time.Second), onSpark("spark/shards=12", 12, 6*time.Second, time.Second))))
	r := load(t, usual, cluster)
	dir := t.TempDir()
	save(t, r, In(dir))
	wantAll(t, contents(t, dir)["REPORT.md"], "## On a cluster")
	// One process does 1 GB/s, so two machines must save 10 + 2 × 0.5 + 1 seconds with half of the input.
	wantAll(t, printed(t, r.Print), "spark/shards=2 12.0 s 10.0 s 1.00 s 1.00 s 3", "over Spark SQL: 4.00× (n=3+3)",
		"one more shard costs 500 ms. Projected, not measured: it would pay on 2 machines from 24.0 GB", "the best peer, duckdb")
}
