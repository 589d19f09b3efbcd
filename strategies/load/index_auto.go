// index=auto builds the index last on PostgreSQL, whose rows lie apart from it, and
// sorts first on the others. An append is sorted only if nothing could tell.

package load

import (
	"context"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
)

func indexAuto(ctx context.Context, j *job) (func(context.Context) error, error) {
	switch {
	case j.appending() && j.orderMatters():
		return indexLive(ctx, j)
	case !j.appending() && j.db.Dialect == database.Postgres && j.keyHasOneSpelling():
		return indexLast(ctx, j)
	}
	return indexSorted(ctx, j)
}

// keyHasOneSpelling reports whether equal keys are equal text, so that we can find a duplicate's line ourselves.
func (j *job) keyHasOneSpelling() bool {
	exact := []string{"", "text", "varchar", "smallint", "int", "integer", "bigint"}
	for _, name := range j.design.Key {
		declared, _, _ := strings.Cut(j.design.Types[slices.Index(j.design.Columns, name)], "(")
		if !slices.Contains(exact, strings.ToLower(declared)) {
			return false
		}
	}
	return true
}
