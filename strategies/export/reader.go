package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// reader is what a fetcher works with: a snapshot, and the statement that gives all of the rows.
type reader struct {
	src  Source
	opts Options
	conn snapshot.Conn
	all  statement

	// columns describes the whole table, key names its primary key, and order is the full sort.
	columns []snapshot.Column
	key     []string
	order   []Order
	// selected describes the result, unless the statement is verbatim.
	selected   []snapshot.Column
	localTimes bool

	notes []string
}

// read holds a connection for as long as fetch runs, and returns the notes for [Result].
func read(ctx context.Context, src Source, opts Options, fetch fetcher, emit emitter) ([]string, error) {
	conn, err := snapshot.Open(ctx, src.DB)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	r := &reader{src: src, opts: opts, conn: conn}
	if err = r.plan(); err == nil {
		err = fetch(ctx, r, r.relabel(emit))
	}
	if err = explain(src, err); err != nil && !errors.Is(err, ErrSelection) && !errors.Is(err, ErrWrites) {
		err = fmt.Errorf("reading %s: %w", src.DB, err)
	}
	return r.notes, err
}

// explain blames a filter or sort for what only PostgreSQL could tell does not suit a column.
func explain(src Source, err error) error {
	type stateError interface {
		error
		SQLState() string
	}
	failure, ok := errors.AsType[stateError](err)
	const invalidText, outOfRange, invalidTime, timeOutOfRange, noOperator = "22P02", "22003", "22007", "22008", "42883"
	onlyChecked := len(src.Filters)+len(src.OrderBy) > 0 && src.Query == "" && src.Where == ""
	if ok && onlyChecked && slices.Contains([]string{invalidText, outOfRange, invalidTime, timeOutOfRange, noOperator}, failure.SQLState()) {
		return fmt.Errorf("%w: %w", ErrSelection, err)
	}
	return err
}

// wideRow is about how many columns can make a SQLite row's header spill from its page. SQLite then
// fetches the header anew for each column, unless a condition, here a true one, has looked at the last.
const wideRow = 200

// plan checks the source against the table, and builds the statement.
func (r *reader) plan() (err error) {
	src := r.src
	if r.localTimes, err = spellsLocalTimes(r.conn, src.DB.Dialect); err != nil {
		return err
	}
	r.all = statement{dialect: src.DB.Dialect, columns: "*"}
	if src.Query != "" && src.Where == "" && len(src.Columns)+len(src.Filters)+len(src.OrderBy) == 0 {
		// A query that cannot be described may still run as it is, or else gives a better error.
		if !r.localTimes || r.describe() != nil || !r.needsConverting(r.columns...) {
			r.all.verbatim = src.Query
			return nil
		}
	} else if err := r.describe(); err != nil {
		return err
	}

	if err := r.pick(); err != nil {
		return err
	}
	if src.DB.Dialect == database.SQLite && src.Table != "" && len(r.selected) > wideRow {
		r.all = r.all.whereSQL("typeof(" + database.SQLite.Quote(r.columns[len(r.columns)-1].Name) + ") IS NOT NULL")
	}
	if src.Where != "" {
		r.all = r.all.whereSQL(src.Where)
	}
	for _, filter := range src.Filters {
		column, err := r.column(filter.Column)
		if err != nil {
			return err
		}
		if r.all, err = filter.apply(r.all, r.expression(column), column.Kind, r.opts.Location); err != nil {
			return fmt.Errorf("%w: filter on %q: %w", ErrSelection, column.Name, err)
		}
	}
	return r.sort()
}

// pick settles the columns of the result.
func (r *reader) pick() error {
	for _, name := range r.src.Columns {
		column, err := r.column(name)
		if err != nil {
			return err
		}
		r.selected = append(r.selected, column)
	}
	if r.selected == nil {
		if r.selected = r.columns; !r.needsConverting(r.selected...) {
			return nil
		}
	}
	expressions := make([]string, len(r.selected))
	for i, column := range r.selected {
		expressions[i] = r.expression(column)
	}
	r.all.columns = strings.Join(expressions, ", ")
	return nil
}

// describe settles what the rows are selected from, and learns its columns and key.
func (r *reader) describe() (err error) {
	var empty *snapshot.Batch
	for _, r.all.from = range relations(r.src) {
		none := r.all
		none.limit = "0"
		if empty, err = none.single(r.conn); err == nil {
			break
		}
	}
	if advice := r.all.dialect.DotAdvice(r.src.Table); err != nil && advice != "" {
		return fmt.Errorf("%w (%s)", err, advice)
	} else if err != nil {
		return err
	}
	r.columns = empty.Columns
	if r.src.Table != "" {
		r.key, err = snapshot.PrimaryKey(r.conn, r.all.dialect, r.src.Table)
	}
	return err
}

// relations lists the ways to write the source after FROM, best first.
func relations(src Source) []string {
	if src.Table != "" {
		return []string{src.DB.Dialect.Quote(src.Table)}
	}
	subquery := snapshot.Subquery(src.Query)
	if src.DB.Dialect != database.MySQL {
		return []string{subquery + " AS q"}
	}
	// MariaDB ignores the order of a subquery that has no limit, and refuses one that has two.
	return []string{strings.TrimSuffix(subquery, ")") + "LIMIT 18446744073709551615) AS q", subquery + " AS q"}
}

func (r *reader) column(name string) (snapshot.Column, error) {
	i, err := findName(columnNames(r.columns), name)
	if err != nil {
		return snapshot.Column{}, err
	}
	return r.columns[i], nil
}

// sort ends the order with the key, so that every strategy gives the same one.
func (r *reader) sort() error {
	descending := false
	for _, o := range r.src.OrderBy {
		column, err := r.column(o.Column)
		if err != nil {
			return err
		}
		descending = o.Descending
		r.order = append(r.order, Order{column.Name, descending})
	}
	for _, name := range r.key {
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
