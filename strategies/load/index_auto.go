// index=auto builds the index last on PostgreSQL, whose rows lie apart from it, and
// sorts first on the others. An append is sorted only if nothing could tell.

package load

import (
	"slices"
	"strings"
)

func indexAuto(j *job) (indexPlan, error) {
	switch {
	case j.orderMatters():
		return indexLive(j)
	case !j.existed && !j.traits.Clustered && j.keyHasOneSpelling():
		return indexLast(j)
	}
	return indexSorted(j)
}

// keyHasOneSpelling reports whether equal keys are equal text, so that we can find a duplicate's line ourselves.
func (j *job) keyHasOneSpelling() bool {
	exact := []string{"", "text", "varchar", "smallint", "int", "integer", "bigint", "date"}
	for _, name := range j.design.Key {
		declared, _, _ := strings.Cut(j.design.Types[slices.Index(j.design.Columns, name)], "(")
		if !slices.Contains(exact, strings.ToLower(declared)) {
			return false
		}
	}
	return true
}
