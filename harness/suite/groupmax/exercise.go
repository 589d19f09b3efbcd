package groupmax

import (
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

func exercise() *harness.Exercise {
	return &harness.Exercise{
		Job: `The input has rows such as "Port Kalin;12.3", and no header. Print each name's row with the
largest value, as it stands in the file, largest value first. The earliest row wins a tie.`,
		Args:   []string{"--no-header", "--delimiter=;", "--key=1", "--value=2"},
		Agrees: sameLines,
		Levels: csvcase.Levels(harness.Level{
			Name: "ties", Hint: "Of rows with equal values the earliest wins, within a name and between names. 5 and 5.0 are equal.",
			Rows: func() []string { return []string{"c;1.0", "b;5.0", "d;5.0", "b;5", "a;5.0", "c;5.00", "d;5", "e;5.0"} },
		}),
		Case: func(scale harness.Scale) harness.Case {
			return shortRows("exercise", datagen.Measurements{}).Case(harness.Params{Size: harness.ByScale[int64](scale, 200e3, 56e6, 560e6)}, 0)
		},
	}
}

func sameLines(got, want []byte) error {
	rows := func(text []byte) (rows [][]string) {
		for line := range strings.Lines(string(text)) {
			rows = append(rows, []string{strings.TrimSuffix(line, "\n")})
		}
		return rows
	}
	return engines.Compare(rows(got), rows(want), slices.Equal)
}
