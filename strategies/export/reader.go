package export

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// reader is what a fetcher works with: a snapshot, and the statement that gives all of the rows.
type reader struct {
	src  Source
	opts Options
	conn snapshot.Conn
	all  statement

	// relation is what the rows are selected from, order their full sort and selected their columns.
	// All are empty if the statement is verbatim.
	relation snapshot.Relation
	order    []Order
	selected []snapshot.Column

	notices []option.Message
	// usedCursor says that the fetcher had to fall back on fetch=cursor.
	usedCursor bool
}

// read holds a connection for as long as fetch runs.
func (r *reader) read(ctx context.Context, fetch fetcher, emit emitter) (err error) {
	observer := snapshot.Observer{Notice: r.notice}
	if r.opts.Waiting != nil {
		observer.Waiting = func(what string) { r.opts.Waiting(option.Messagef("waiting for %s", what)) }
	}
	if r.conn, err = connect.Snapshot(ctx, r.src.DB, observer); err != nil {
		return err
	}
	defer r.conn.Close()
	err = r.planAndFetch(ctx, fetch, emit)
	// With no SQL of the user's, a value or an operator that does not suit a column is from a filter or sort.
	onlyChecked := len(r.src.Filters)+len(r.src.OrderBy) > 0 && r.src.Query == "" && r.src.Where == ""
	switch {
	case err == nil, errors.Is(err, ErrSelection), errors.Is(err, ErrWrites):
		return err
	case onlyChecked && errors.Is(err, snapshot.ErrMismatch):
		return fmt.Errorf("%w: %w", ErrSelection, err)
	default:
		return fmt.Errorf("reading %s: %w", r.src.DB, err)
	}
}

// notice adds one, unless an earlier page has.
func (r *reader) notice(text string) {
	if !slices.ContainsFunc(r.notices, func(m option.Message) bool { return m.String() == text }) {
		r.notices = append(r.notices, option.Messagef("%s", text))
	}
}

// planAndFetch starts again if a table was replaced before it could be locked, unless rows have gone out.
func (r *reader) planAndFetch(ctx context.Context, fetch fetcher, emit emitter) error {
	const attempts = 10
	for attempt, emitted := 1, false; ; attempt++ {
		err := r.plan()
		if locker, ok := r.conn.(snapshot.Locker); ok && err == nil {
			err = locker.Lock(r.all.String(), r.all.args)
		}
		converted := snapshot.NeedConversion(r.selected)
		if err == nil {
			err = fetch(ctx, r, func(b *snapshot.Batch) error {
				if emitted = true; converted {
					b.Columns = r.selected // for their own names and kinds
				}
				return emit(b)
			})
		}
		if !errors.Is(err, snapshot.ErrStale) || emitted || attempt == attempts {
			return err
		}
	}
}

// plan checks the source against the table, and builds the statement.
func (r *reader) plan() error {
	src := r.src
	if src.Query != "" && src.Where == "" && len(src.Columns)+len(src.Filters)+len(src.OrderBy) == 0 {
		r.all = statement{verbatim: src.Query}
		return nil
	}
	if err := r.describe(); err != nil {
		return err
	}
	r.all = statement{dialect: src.DB.Dialect, columns: "*", from: r.relation.From}
	if err := r.pick(); err != nil {
		return err
	}
	if src.Where != "" {
		r.all = r.all.whereSQL(src.Where)
	}
	for _, filter := range src.Filters {
		column, err := r.column(filter.Column)
		if err != nil {
			return err
		}
		if r.all, err = filter.apply(r.all, r.conn, column, r.opts.Location); err != nil {
			return fmt.Errorf("%w: filter on %q: %w", ErrSelection, column.Name, err)
		}
	}
	return r.sort()
}

func (r *reader) describe() (err error) {
	if r.src.Query != "" {
		r.relation, err = r.conn.Subquery(r.src.Query)
		return err
	}
	r.relation, err = r.conn.Table(r.src.Table)
	if advice, ok := r.src.DB.Dialect.SchemaAdvice(r.src.Table); ok && err != nil {
		return option.Errorf("%w (%v, or name it in a %v)", err, advice, option.Name("Query"))
	}
	return err
}

// pick settles the columns of the result.
func (r *reader) pick() error {
	r.selected = nil
	for _, name := range r.src.Columns {
		column, err := r.column(name)
		if err != nil {
			return err
		}
		r.selected = append(r.selected, column)
	}
	if r.selected == nil {
		r.selected = slices.DeleteFunc(slices.Clone(r.relation.Columns), func(c snapshot.Column) bool { return c.Invisible })
		if hint := r.relation.FullRowHint; hint != "" {
			r.all = r.all.whereSQL(hint)
		}
		if !snapshot.NeedConversion(r.selected) {
			return nil
		}
	}
	r.all.columns = snapshot.SelectList(r.all.dialect, r.selected)
	return nil
}

func (r *reader) column(name string) (snapshot.Column, error) {
	i, err := findColumn(columnNames(r.relation.Columns), name)
	if err != nil {
		return snapshot.Column{}, err
	}
	return r.relation.Columns[i], nil
}

// sort ends the order with the key, so that every strategy gives the same one.
func (r *reader) sort() error {
	r.order = nil
	descending := false
	for _, o := range r.src.OrderBy {
		column, err := r.column(o.Column)
		if err != nil {
			return err
		}
		descending = o.Descending
		r.order = append(r.order, Order{column.Name, descending})
	}
	for _, name := range r.relation.Key {
		// In the direction of the last column, an index on that column can still give the order.
		if !slices.ContainsFunc(r.order, func(o Order) bool { return o.Column == name }) {
			r.order = append(r.order, Order{name, descending})
		}
	}
	for _, o := range r.order {
		term := r.all.dialect.Quote(o.Column)
		if o.Descending {
			term += " DESC"
		}
		r.all.order = append(r.all.order, term)
	}
	return nil
}

func columnNames(columns []snapshot.Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}
