package topip

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

func exercise() *harness.Exercise {
	return &harness.Exercise{
		Job: `The input has an IPv4 address on each line, which may stand in quotes. Print the header ip,count
and then the 100 most frequent addresses with their counts. Of equal counts, the lower address comes first.`,
		Agrees: engines.SameRows,
		Levels: []harness.Level{
			{Name: "clean", Hint: "These are plain lines, of more than 100 addresses.", Rows: graded(120, 1, "%s")},
			{
				Name: "block edges", Unended: true, Rows: graded(90, 200, "%s"),
				Hint: "A line may lie across the edge of any block or buffer, or lack its line end.",
			},
			{
				Name: "quotes", Hint: "An address in quotes counts with the same one without.",
				Rows: func() []string { return slices.Concat(graded(5, 1, "%s")(), graded(5, 2, `"%s"`)()) },
			},
			{
				Name: "ties", Hint: "Addresses are ordered as numbers, so 9.0.0.1 comes before 10.0.0.1.",
				Rows: func() []string {
					return []string{"10.0.0.1", "9.0.0.1", "10.0.0.12", "200.1.1.1", "10.0.0.2", "30.0.0.1"}
				},
			},
			{
				Name: "many keys", Hint: "The frequent addresses come after 300,000 others. Counts must be exact, so let the table grow.",
				Rows: func() (rows []string) {
					for i := range 300_000 {
						rows = append(rows, netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}).String())
					}
					return append(rows, graded(100, 2, "%s")()...)
				},
			},
			{Name: "memory cap", Hint: csvcase.MemoryHint, Memory: csvcase.ExerciseMemory, Rows: graded(20, 1, "%s")},
		},
		Case: func(scale harness.Scale) harness.Case {
			return addresses("exercise", datagen.Addresses{}).Case(harness.Params{Size: harness.ByScale[int64](scale, 200e3, 28e6, 280e6)}, 0)
		},
	}
}

// graded returns lines in which the Kth address comes K×step times, so that no two tie.
func graded(addresses, step int, format string) func() []string {
	return func() (rows []string) {
		for k := 1; k <= addresses; k++ {
			address := fmt.Sprintf(format, netip.AddrFrom4([4]byte{byte(k * 37), byte(k * 101), byte(k), 1}))
			rows = append(rows, slices.Repeat([]string{address}, k*step)...)
		}
		r := datagen.NewRand(1, 0)
		rand.New(&r).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		return rows
	}
}
