package load

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

// postgresKeyBytes is a round number below the 2,704 bytes that an entry of PostgreSQL's index can hold.
const postgresKeyBytes = 2600

// find returns the index of a name, ignoring outer spaces, and case unless that tells two apart. It is -1 if there is none.
func find(names []string, name string) int {
	name = strings.TrimSpace(name)
	if i := slices.Index(names, name); i >= 0 || name == "" {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), name) })
}

// findField is find for a flag's value, which may also be a position from 1.
func findField(names []string, name, flag string) (int, error) {
	i := find(names, name)
	if position, err := strconv.Atoi(name); i < 0 && err == nil && position >= 1 && position <= len(names) {
		i = position - 1
	}
	if i < 0 || names[i] == "" {
		return 0, fmt.Errorf("%s: the input has no column %q; it has %.500s", flag, name, quoteAll(names))
	}
	return i, nil
}

func quoteAll(names []string) string { return strings.Trim(fmt.Sprintf("%q", names), "[]") }

func namesOf(columns []*column.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// fieldNames names the input's fields for a new table. A field whose header is empty has an empty name.
func (j *job) fieldNames() []string {
	names, width := j.input.names()
	for i := len(names); i < width; i++ {
		names = append(names, "column"+strconv.Itoa(i+1))
	}
	return names
}

// designTable works out the shape of a new table.
func (j *job) designTable(ctx context.Context) error {
	if err := j.conn.CheckUnqualified(ctx, j.name); err != nil {
		return err
	}
	names := j.fieldNames()
	if len(names) == 0 {
		return fmt.Errorf("%s is empty, so nothing says which columns the new table %q should have", j.source, j.name)
	}
	types := make([]string, len(names))
	for _, name := range slices.Sorted(maps.Keys(j.Types)) {
		i, err := findField(names, name, "--types")
		if err != nil {
			return err
		}
		types[i] = j.Types[name]
	}
	for _, name := range j.Key {
		i, err := findField(names, name, "--key")
		if err != nil {
			return err
		}
		j.design.Key = append(j.design.Key, names[i])
	}
	taken := map[string]bool{}
	for i, name := range names {
		if name == "" {
			continue
		}
		if err := j.db.Dialect.CheckName(name); err != nil {
			return fmt.Errorf("%s: column %d: %w, or name the columns with --columns", j.source, i+1, err)
		}
		if taken[strings.ToLower(name)] {
			return j.errTwice(name)
		}
		taken[strings.ToLower(name)] = true
		j.design.Columns, j.design.Types = append(j.design.Columns, name), append(j.design.Types, types[i])
	}
	return nil
}

func (j *job) errTwice(name string) error {
	return fmt.Errorf("%s: two columns are named %q; rename one, or name them all with --columns", j.source, name)
}

// stage creates the staging table, unless this is an append.
func (j *job) stage(ctx context.Context, withKey bool) (err error) {
	if j.appending() {
		return nil
	}
	if err := j.conn.Create(ctx, j.staging, j.design, withKey); err != nil {
		return fmt.Errorf("creating the table %q: %w", j.name, err)
	}
	// Only the database knows what it made of the types.
	if j.table, err = j.conn.Describe(ctx, j.staging); err != nil {
		return err
	}
	if j.table == nil {
		return fmt.Errorf("the new table %q was dropped while it was being loaded", j.name)
	}
	if err := j.bind(j.fieldNames(), j.design.Key); err != nil {
		return err
	}
	for _, i := range j.key {
		// Even where the database would make up a key, the rows cannot be sorted without one.
		j.columns[i].Required = true
		if j.db.Dialect == database.Postgres {
			j.columns[i].MaxBytes = postgresKeyBytes / len(j.key)
		}
	}
	return nil
}

// bindExisting matches the input with a table that exists.
func (j *job) bindExisting(ctx context.Context) error {
	names, width := j.input.names()
	if names == nil && width > 0 {
		if width != len(j.table.Columns) {
			return fmt.Errorf("%s has %d columns and no header, and the table %q has %d; name them with --columns", j.source, width, j.name, len(j.table.Columns))
		}
		for _, c := range j.table.Columns {
			names = append(names, c.Name)
		}
	}
	if err := j.bind(names, j.table.Key); err != nil {
		return err
	}
	for i, name := range j.Key {
		if field, err := findField(names, name, "--key"); err != nil && width > 0 {
			return err
		} else if err == nil && (len(j.Key) != len(j.table.Key) || j.fields[field].Name != j.table.Key[i]) {
			return fmt.Errorf("the table %q exists and its primary key is not %s; leave out --key, or name a new table", j.name, quoteAll(j.Key))
		}
	}
	// Appends to one table may run side by side.
	return j.conn.Release(ctx, j.name)
}

// bind finds the table's column for each field that has a name.
func (j *job) bind(names, key []string) error {
	known := make([]string, len(j.table.Columns))
	for i, c := range j.table.Columns {
		known[i] = c.Name
	}
	j.fields = make([]*column.Column, len(names))
	for field, name := range names {
		if name == "" {
			continue
		}
		i := find(known, name)
		if i < 0 {
			return fmt.Errorf("%s: the table %q has no column %q; it has %.500s; rename it, or name the columns with --columns", j.source, j.name, name, quoteAll(known))
		}
		c := &j.table.Columns[i]
		if slices.Contains(j.columns, c) {
			return j.errTwice(name)
		}
		j.fields[field], j.columns = c, append(j.columns, c)
	}
	for _, name := range key {
		j.key = append(j.key, slices.Index(namesOf(j.columns), name))
	}
	if slices.Contains(j.key, -1) {
		j.key = nil
	}
	return nil
}
