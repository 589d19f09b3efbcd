package export

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
)

// maxTerms bounds the columns, sorts and filter values of one request.
const maxTerms = 2000

// narrow applies a request's parameters, which may name only the offered columns, if any are listed.
// Unknown parameters are refused: ignoring a misspelt filter would send rows that were not asked for.
func narrow(src Source, opts Options, offered []string, rawQuery string) (Source, Options, error) {
	params, err := url.ParseQuery(rawQuery)
	if err != nil {
		return src, opts, err
	}
	if strings.Count(rawQuery, "&")+len(splitLists(params["columns"]))+len(splitLists(params["sort"])) > maxTerms {
		return src, opts, fmt.Errorf("a request may have %d terms at most", maxTerms)
	}
	// allow keeps the first error. A column that is not offered must not even sort or filter.
	allow := func(name string) string {
		if len(offered) == 0 || err != nil {
			return name
		}
		var i int
		if i, err = findColumn(offered, name); err != nil {
			return name
		}
		return offered[i]
	}

	for _, key := range slices.Sorted(maps.Keys(params)) {
		switch values := params[key]; key {
		case "token":
		case "name":
			opts = opts.named(values[0])
		case "columns":
			src.Columns = nil
			for _, name := range splitLists(values) {
				src.Columns = append(src.Columns, allow(name))
			}
		case "sort":
			src.OrderBy = nil
			for _, text := range splitLists(values) {
				order := ParseOrder(text)
				src.OrderBy = append(src.OrderBy, Order{allow(order.Column), order.Descending})
			}
		default:
			op, column, ok := strings.Cut(key, ".")
			if !ok {
				return src, opts, fmt.Errorf("unknown parameter %q; there are columns, sort, name, and filters such as eq.%[1]s", key)
			}
			src.Filters = append(slices.Clip(src.Filters), Filter{allow(column), op, values})
		}
	}
	return src, opts, err
}

// splitLists gives at least one item for each list, so that an empty list cannot come to mean all.
func splitLists(lists []string) (items []string) {
	for _, list := range lists {
		items = append(items, strings.Split(list, ",")...)
	}
	return items
}

// named takes the kind of download from the name's extension, if it has either of ours.
func (o Options) named(name string) Options {
	if extension := path.Ext(name); strings.EqualFold(extension, ".xlsx") || strings.EqualFold(extension, ".zip") {
		name, o.Workbook = strings.TrimSuffix(name, extension), strings.EqualFold(extension, ".xlsx")
	}
	if name != "" {
		o.Name = fileName(name)
	}
	return o
}
