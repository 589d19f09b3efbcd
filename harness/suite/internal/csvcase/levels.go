package csvcase

import (
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
)

// ExerciseMemory is the cap of an exercise's last level.
const ExerciseMemory = 100e6

// MemoryHint is that level's hint.
const MemoryHint = "The input is larger than the memory allowed. Read it a piece at a time, or map it."

// Levels lists the graded inputs of rows such as "Port Kalin;12.3". What a tie means is the task's own.
func Levels(ties harness.Level) []harness.Level {
	few := func(_ int, r *datagen.Rand) string { return fmt.Sprint("station ", r.N(20)) }
	return []harness.Level{
		{Name: "clean", Hint: "These are plain rows, with values below and above zero.", Rows: readings(300, few)},
		{
			Name: "block edges", Unended: true,
			Hint: "A row may lie across the edge of any block or buffer, be longer than one, or lack its line end.",
			// Every row has a name of its own, so that none can be lost unseen.
			Rows: readings(20_000, func(row int, r *datagen.Rand) string {
				if row == 15_000 {
					return strings.Repeat("long", 25_000)
				}
				return fmt.Sprint(row, strings.Repeat("x", r.N(1000)))
			}),
		},
		{
			Name: "quotes", Hint: `A name in quotes may hold the delimiter, a line break, or "" for a quote. The quotes are no part of it.`,
			Rows: readings(60, func(_ int, r *datagen.Rand) string {
				names := []string{`Oslo`, `"Oslo"`, `"Lima; Peru"`, `"Bonn, ""old"" town"`, "\"two\nlines\""}
				return names[r.N(len(names))]
			}),
		},
		ties,
		{
			Name: "many keys", Hint: "There are 200,000 names, and many begin or end alike. Compare whole names, and let the table grow.",
			Rows: readings(400_000, func(_ int, r *datagen.Rand) string {
				return fmt.Sprint("weather station number ", r.N(200_000), " north")
			}),
		},
		{
			Name: "memory cap", Hint: MemoryHint, Memory: ExerciseMemory,
			Rows: readings(1000, func(row int, r *datagen.Rand) string { return strings.Repeat("a long name, ", 10) + few(row, r) }),
		},
	}
}

// readings gives each row a value of its own, so that no two tie.
func readings(n int, name func(row int, r *datagen.Rand) string) func() []string {
	return func() []string {
		rows := make([]string, n)
		for row := range rows {
			r := datagen.NewRand(1, uint64(row))
			const prime = 7919 // Its multiples meet every remainder once.
			rows[row] = fmt.Sprintf("%s;%.1f", name(row, &r), float64(int64(row)*prime%int64(n)-int64(n)*9/10)/10)
		}
		return rows
	}
}
