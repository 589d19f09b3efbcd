// fetch=ranges: pages are ranges of the primary key, so the index goes straight to each one. The
// cost is one pass over the index to find the edges, and that the rows must be in the key's order.

package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

func fetchRanges(ctx context.Context, r *reader, emit emitter) error {
	if len(r.relation.Key) == 0 || r.order[0].Column != r.relation.Key[0] {
		return r.fallBack(ctx, "key ranges need rows in the order of a primary key", emit)
	}
	column, err := r.column(r.relation.Key[0])
	if err != nil || column.Kind != snapshot.Integer && column.Kind != snapshot.Characters {
		return r.fallBack(ctx, "key ranges need a key that starts with an integer or text", emit)
	}
	key := r.all.dialect.Quote(column.Name)
	edges, err := r.edges(key)
	if err != nil {
		return err
	}

	// Only SQLite allows NULL in a key, and sorts it lowest.
	pages := []statement{r.all.whereSQL(key + " IS NULL")}
	rest := r.all.whereSQL(key + " IS NOT NULL")
	for _, edge := range edges {
		pages = append(pages, rest.compare(key, "<=", edge))
		rest = r.all.compare(key, ">", edge)
	}
	pages = append(pages, rest)
	if r.order[0].Descending {
		slices.Reverse(pages)
	}
	return r.readPages(ctx, pages, emit)
}

// edges returns the last key of each page but the last. Counting rows, not keys, copes with gaps.
func (r *reader) edges(key string) (edges []any, err error) {
	base := r.all
	base.columns, base.order, base.limit = key, []string{key}, fmt.Sprint("1 OFFSET ", r.pageRows()-1)
	for next := base; ; {
		result, err := next.single(r.conn)
		if err != nil {
			return nil, err
		}
		// Wherever the edges stop, the last page takes the rest.
		edge := firstValue(result)
		if edge == nil || len(edges) > 0 && edge == edges[len(edges)-1] {
			return edges, nil
		}
		edges = append(edges, edge)
		next = base.compare(key, ">", edge)
	}
}
