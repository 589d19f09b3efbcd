package load

import (
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// bindExisting matches the input with a table that exists.
func (j *job) bindExisting() error {
	names, width := j.input.names()
	if width == 0 {
		return nil
	}
	if names == nil {
		for _, c := range j.table.Columns {
			if !c.Hidden || width == len(j.table.Columns) {
				names = append(names, c.Name)
			}
		}
		if width != len(names) {
			return option.Errorf("%s has %d columns and no header, and the table %q has %d; name them with %v", j.input.name(), width, j.name, len(names), option.Name("Columns"))
		}
	}
	if err := j.bind(names, j.table.Key); err != nil {
		return err
	}
	for i, name := range j.Key {
		field, err := j.findField(names, name, "Key")
		if err != nil {
			return err
		}
		if len(j.Key) != len(j.table.Key) || j.fields[field].Name != j.table.Key[i] {
			return option.Errorf("the table %q exists and its primary key is not %s; leave out %v, or name a new table", j.name, records.ListNames(j.Key), option.Name("Key"))
		}
	}
	if len(j.Types) > 0 || j.InferTypes {
		j.notef("the table %q exists and keeps its own types; %v and %v are for a new one", j.name, option.Name("Types"), option.Name("InferTypes"))
	}
	return nil
}

// bind finds the table's column for each field that has a name.
func (j *job) bind(names, key []string) error {
	known := make([]string, len(j.table.Columns))
	for i, c := range j.table.Columns {
		known[i] = c.Name
	}
	from, _ := records.MatchColumns(names, known)
	j.fields = make([]*column.Column, len(names))
	for field, name := range names {
		if name == "" {
			continue
		}
		if from[field] == records.Absent {
			if slices.ContainsFunc(j.columns, func(c *column.Column) bool { return strings.EqualFold(c.Name, name) }) {
				return j.errTwice(name)
			}
			return option.Errorf("%s: the table %q has no column %q; it has %s; rename it, or name the columns with %v",
				j.input.name(), j.name, name, records.ListNames(known), option.Name("Columns"))
		}
		c := &j.table.Columns[from[field]]
		c.DateFormat = j.DateFormat
		j.fields[field], j.columns = c, append(j.columns, c)
	}
	for _, name := range key {
		j.key = append(j.key, slices.Index(j.columnNames(), name))
	}
	if slices.Contains(j.key, -1) {
		j.key = nil
	}
	return nil
}

func (j *job) columnNames() []string {
	names := make([]string, len(j.columns))
	for i, c := range j.columns {
		names[i] = c.Name
	}
	return names
}
