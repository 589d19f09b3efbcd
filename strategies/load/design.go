package load

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// newNames names the input's fields for a new table. A field whose header is empty has an empty name.
func (j *job) newNames() []string {
	names, width := j.input.names()
	for i := len(names); i < width; i++ {
		names = append(names, "column"+strconv.Itoa(i+1))
	}
	return names
}

// findField returns the index of the field that an option names.
func (j *job) findField(names []string, name string, by option.Name) (int, error) {
	i, err := records.FindColumn(names, records.Field{Name: name, Option: by})
	if err == nil && names[i] == "" {
		err = option.Errorf("%v names column %d, which has no name", by, i+1)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", j.input.name(), err)
	}
	return i, nil
}

// designTable works out the shape of a new table.
func (j *job) designTable(ctx context.Context) error {
	if err := j.checkUnqualified(ctx); err != nil {
		return err
	}
	names := j.newNames()
	if err := j.checkNames(names); err != nil {
		return err
	}
	for _, name := range j.Key {
		i, err := j.findField(names, name, "Key")
		if err != nil {
			return err
		}
		j.design.Key = append(j.design.Key, names[i])
	}
	types := make([]string, len(names))
	for _, name := range slices.Sorted(maps.Keys(j.Types)) {
		i, err := j.findField(names, name, "Types")
		if err != nil {
			return err
		}
		types[i] = j.Types[name]
	}
	if j.InferTypes {
		if err := j.inferTypes(ctx, names, types); err != nil {
			return err
		}
	}
	for i, name := range names {
		if name != "" {
			j.design.Columns, j.design.Types = append(j.design.Columns, name), append(j.design.Types, types[i])
		}
	}
	return nil
}

// checkUnqualified refuses a new table's name if the part before its dot is a schema, which is then surely what was meant.
func (j *job) checkUnqualified(ctx context.Context) error {
	advice, dotted := j.db.Dialect.SchemaAdvice(j.name)
	if !dotted {
		return nil
	}
	schema, _, _ := strings.Cut(j.name, ".")
	found, err := j.conn.HasSchema(ctx, schema)
	if found {
		return option.Errorf("there is no table %q: %v", j.name, advice)
	}
	j.notef("created the table %q: %v", j.name, advice)
	return err
}

func (j *job) checkNames(names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("%s is empty, so nothing says which columns the new table %q should have", j.input.name(), j.name)
	}
	taken := map[string]bool{}
	for i, name := range names {
		if name == "" {
			continue
		}
		if err := j.db.Dialect.CheckName(name); err != nil {
			return option.Errorf("%s: column %d: %w, or name the columns with %v", j.input.name(), i+1, err, option.Name("Columns"))
		}
		if taken[strings.ToLower(name)] {
			return j.errTwice(name)
		}
		taken[strings.ToLower(name)] = true
	}
	return nil
}

func (j *job) errTwice(name string) error {
	return option.Errorf("%s: two columns are named %q; rename one, or name them all with %v", j.input.name(), name, option.Name("Columns"))
}

// createTable makes the new table: in the load's one transaction where that can be, and else under a staging name.
func (j *job) createTable(ctx context.Context) (err error) {
	name := j.name
	if j.insert.commitEach || !j.traits.TransactionalDDL {
		if err := j.stage(ctx); err != nil {
			return err
		}
		name = j.staging
	}
	if err := j.conn.Create(ctx, name, j.design, !j.index.keyLast); err != nil {
		return fmt.Errorf("creating the table %q: %w", j.name, err)
	}
	// Only the database knows what it made of the types.
	if j.table, err = j.conn.Describe(ctx, name); err != nil {
		return err
	}
	if j.table == nil {
		return fmt.Errorf("the new table %q was dropped while it was being loaded", j.name)
	}
	if err := j.bind(j.newNames(), j.design.Key); err != nil {
		return err
	}
	for _, i := range j.key {
		// Even where the database would make up a key, the rows cannot be sorted without one.
		c := j.columns[i]
		if c.Required = true; c.MaxBytes == 0 {
			c.MaxBytes = j.traits.MaxKey / len(j.key)
		}
	}
	return nil
}
