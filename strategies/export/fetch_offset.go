// fetch=offset: count the rows, then ask for pages with LIMIT and OFFSET. The database walks past
// every earlier row to reach each page, so the cost grows with the square of the rows.

package export

import (
	"context"
	"fmt"
	"strconv"
)

func fetchOffset(ctx context.Context, r *reader, emit emitter) error {
	if len(r.relation.Key) == 0 {
		return r.fallBack(ctx, "without a primary key, OFFSET pages could overlap", emit)
	}
	if r.src.Where != "" {
		return r.fallBack(ctx, "a condition in SQL, such as one on the time, could shift OFFSET pages", emit)
	}
	count := r.all
	count.columns, count.order = "COUNT(*)", nil
	result, err := count.single(r.conn)
	if err != nil {
		return err
	}
	rows, err := strconv.Atoi(fmt.Sprint(firstValue(result)))
	if err != nil {
		return err
	}

	var pages []statement
	for offset := 0; offset < max(rows, 1); offset += r.pageRows() {
		page := r.all
		page.limit = fmt.Sprintf("%d OFFSET %d", r.pageRows(), offset)
		pages = append(pages, page)
	}
	return r.readPages(ctx, pages, emit)
}
