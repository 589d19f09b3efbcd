package groupby

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// useColumn finds a column by the name that a question has for it, and has the engines read it as that type.
type useColumn func(name string, as engines.Type) (*engines.Column, error)

// translation is a question whose columns have been found.
type translation struct {
	keys       []*engines.Column
	conditions []test
	aggregates []aggregate
	top        int
}

type test struct {
	records.Condition
	column *engines.Column
}

// aggregate has no column if it is the count.
type aggregate struct {
	function string
	column   *engines.Column
}

// translate puts a question into the engines' languages. Of the user's text,
// only the conditions' values reach a query, as quoted strings or checked numbers.
func translate(q datagen.Question, use useColumn) (engines.Query, error) {
	filter, err := records.ParseFilter(q.Where)
	find := func(name string, as engines.Type) *engines.Column {
		column, useErr := use(name, as)
		err = cmp.Or(err, useErr)
		return column
	}
	t := translation{top: q.Top}
	for _, key := range q.Keys {
		t.keys = append(t.keys, find(key, engines.Text))
	}
	for _, c := range filter.Conditions() {
		as := engines.Text
		if c.Numeric {
			as = engines.Float
		}
		t.conditions = append(t.conditions, test{c, find(c.Column, as)})
	}
	for _, text := range q.Aggregates {
		switch function, name, _ := strings.Cut(text, ":"); function {
		case "count":
			t.aggregates = append(t.aggregates, aggregate{function: function})
		case "sum", "min", "max", "mean":
			t.aggregates = append(t.aggregates, aggregate{function, find(name, engines.Float)})
		default:
			err = cmp.Or(err, fmt.Errorf("%q is no aggregate", text))
		}
	}
	if err != nil {
		return engines.Query{}, err
	}
	escaped := t.sql(engines.ClickHouseString) // Spark reads the same escapes.
	return engines.Query{DuckDB: t.sql(engines.DuckDBString), ClickHouse: escaped, Spark: escaped, Polars: t.polars()}, nil
}

// sql suits DuckDB, ClickHouse and Spark, given the way to quote text. It allows for an empty field being read as NULL.
func (t translation) sql(quote func(string) string) string {
	text := func(c *engines.Column) string { return `"` + c.Name + `"` }
	number := func(c *engines.Column) string {
		if c.Type == engines.Text {
			return "CAST(" + text(c) + " AS DOUBLE)"
		}
		return text(c)
	}
	var keys, order, columns []string
	if t.top > 0 {
		order = append(order, "a0 DESC NULLS LAST")
	}
	for _, key := range t.keys {
		keys, order = append(keys, text(key)), append(order, text(key)+" NULLS FIRST")
	}
	for i, a := range t.aggregates {
		call := "count(*)"
		if a.column != nil {
			call = strings.Replace(a.function, "mean", "avg", 1) + "(" + number(a.column) + ")"
		}
		columns = append(columns, fmt.Sprintf("%s AS a%d", call, i))
	}
	query := "SELECT " + strings.Join(slices.Concat(keys, columns), ", ") + " FROM source WHERE true"
	for _, c := range t.conditions {
		field, value := text(c.column), quote(c.Value)
		if c.Numeric {
			field, value = number(c.column), c.Value
		} else if c.emptyCanPass() {
			field = "coalesce(" + field + ", '')"
		}
		if c.Operator == "~" {
			query += fmt.Sprintf(" AND position(%s IN %s) > 0", value, field)
		} else {
			query += fmt.Sprintf(" AND %s %s %s", field, c.Operator, value)
		}
	}
	if len(keys) > 0 {
		query += " GROUP BY " + strings.Join(keys, ", ") + " ORDER BY " + strings.Join(order, ", ")
	}
	if t.top > 0 {
		query += fmt.Sprint(" LIMIT ", t.top)
	}
	return query
}

func (t translation) polars() string {
	text := func(c *engines.Column) string { return fmt.Sprintf("pl.col(%q)", c.Name) }
	number := func(c *engines.Column) string {
		if c.Type == engines.Text {
			return text(c) + ".cast(pl.Float64)"
		}
		return text(c)
	}
	query := "result = source"
	for _, c := range t.conditions {
		field, value := text(c.column), engines.PythonString(c.Value)
		if c.Numeric {
			field, value = number(c.column), "float("+value+")"
		} else if c.emptyCanPass() {
			field += `.fill_null("")`
		}
		if c.Operator == "~" {
			query += fmt.Sprintf(".filter(%s.str.contains(%s, literal=True))", field, value)
		} else {
			query += fmt.Sprintf(".filter(%s %s %s)", field, cmp.Or(map[string]string{"=": "=="}[c.Operator], c.Operator), value)
		}
	}
	var keys, columns string
	for _, key := range t.keys {
		keys += text(key) + ", "
	}
	for i, a := range t.aggregates {
		call := "pl.len()"
		if a.column != nil {
			call = number(a.column) + "." + a.function + "()"
		}
		columns += fmt.Sprintf("a%d=%s, ", i, call)
	}
	switch {
	case keys == "":
		return fmt.Sprintf("%s.select(%s)", query, columns)
	case t.top == 0:
		return fmt.Sprintf("%s.group_by(%s).agg(%s).sort(%[2]s)", query, keys, columns)
	default:
		firstOnly := fmt.Sprintf("[True] + [False] * %d", len(t.keys))
		return fmt.Sprintf(`%s.group_by(%s).agg(%s).sort("a0", %[2]sdescending=%[4]s, nulls_last=%[4]s).head(%d)`, query, keys, columns, firstOnly, t.top)
	}
}

// emptyCanPass reports whether an empty field meets a condition on text.
func (c test) emptyCanPass() bool {
	return c.Operator == "!=" || c.Value == "" && (c.Operator == "=" || c.Operator == "~")
}
