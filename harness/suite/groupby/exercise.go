package groupby

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

func exercise() *harness.Exercise {
	return &harness.Exercise{
		Job: `The input has rows such as "Port Kalin;12.3", and no header. Print CSV with commas: the header
column1,min_column2,mean_column2,max_column2, and then each name with its minimum, mean and
maximum, in the order of the names' bytes. A number must be right to ten digits.`,
		Args:   append([]string{"--no-header", "--delimiter=;"}, flagsOf(datagen.ByStation)...),
		Agrees: sameStations,
		Levels: csvcase.Levels(harness.Level{
			Name: "ties", Hint: "Names that are alike but for case, an accent or a space are different, and their bytes settle the order.",
			Rows: func() []string {
				return []string{"zug;1.0", "Zug;2.0", "Zürich;3.0", "Zurich;4.0", "Zug Nord;5.0", "ZUG;6.0", "Écija;7.0", "Zug;8.0"}
			},
		}),
		Case: func(scale harness.Scale) harness.Case {
			file := readings("exercise", datagen.Readings{})
			file.Prepare = func(ctx context.Context, in cases.Input, w *harness.Workload) error {
				w.Answer = cases.Accept("groupby", w, sameStations)
				return prepareReadings(ctx, in, w)
			}
			return file.Case(harness.Params{Size: harness.ByScale[int64](scale, 200e3, 56e6, 560e6)}, 0)
		},
	}
}

func sameStations(got, want []byte) error {
	header, _, _ := bytes.Cut(want, []byte("\n"))
	rows, found := bytes.CutPrefix(got, append(slices.Clip(header), '\n'))
	if !found {
		return fmt.Errorf("the first line is not %s", header)
	}
	return sameGroups(rows, want, 1)
}
