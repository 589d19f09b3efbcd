package export

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/dustin/go-humanize/english"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
)

// pageRows makes a page of each part, unless parts are too large to hold.
func (r *reader) pageRows() int { return min(r.opts.RowsPerFile, DefaultRowsPerFile) }

// fallBack reads with one cursor where pages would be wrong, and says so.
func (r *reader) fallBack(ctx context.Context, why string, emit emitter) error {
	r.notice("read with fetch=cursor: " + why)
	r.usedCursor = true
	return fetchCursor(ctx, r, emit)
}

// readPages runs the statements in a pool and emits their rows in order.
// The pool has one connection unless the database can share a snapshot among several.
func (r *reader) readPages(ctx context.Context, pages []statement, emit emitter) error {
	idle := make(chan snapshot.Conn, r.opts.Workers)
	idle <- r.conn
	if sharer, ok := r.conn.(snapshot.Sharer); ok {
		for range min(r.opts.Workers, len(pages)) - 1 {
			conn, err := sharer.Share(ctx)
			if err != nil {
				r.notice(fmt.Sprintf("read over %s, since another could not be opened: %v", english.Plural(len(idle), "connection", ""), err))
				break
			}
			defer conn.Close()
			idle <- conn
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	var order ordered.Sequence
	for _, page := range pages {
		conn, err := receive(ctx, idle)
		if err != nil {
			return finishGroup(group, err)
		}
		turn := order.Next()
		group.Go(func() error {
			if err := r.readPage(ctx, conn, page, turn, emit); err != nil {
				return err
			}
			idle <- conn
			return nil
		})
	}
	return group.Wait()
}

// readPage holds up to a page of rows while earlier pages are still being emitted.
func (r *reader) readPage(ctx context.Context, conn snapshot.Conn, page statement, turn ordered.Turn, emit emitter) error {
	var held []*snapshot.Batch
	rows := 0
	flush := func() error {
		if err := turn.Wait(ctx); err != nil {
			return err
		}
		defer func() { held = nil }()
		return emitAll(held, emit)
	}
	err := page.run(conn, func(b *snapshot.Batch) error {
		held, rows = append(held, b), rows+b.Rows()
		if turn.Ready() || rows > r.pageRows() {
			return flush()
		}
		return nil
	})
	if err == nil {
		err = flush()
	}
	if err == nil {
		turn.Done()
	}
	return err
}

// firstValue returns a batch's first value as a statement's argument, or nil if it cannot be one.
func firstValue(b *snapshot.Batch) any {
	if b.Rows() == 0 {
		return nil
	}
	switch v := b.Values[0]; v.Type {
	case snapshot.Int:
		return v.Int()
	case snapshot.Digits, snapshot.Text:
		return string(b.Bytes(v))
	default:
		return nil
	}
}
