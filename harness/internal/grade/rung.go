package grade

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
)

// RungReached counts the rungs up to the highest that is not shown to be faster than the program, or returns zero if there is none.
func RungReached(table *analysis.Table, program *analysis.Row) int {
	for i, name := range slices.Backward(table.Task.Ladder) {
		if rung := table.Row(name); rung != nil && rung.Finished() {
			if rung.Against(program) != stats.Less {
				return i + 1
			}
		}
	}
	return 0
}
