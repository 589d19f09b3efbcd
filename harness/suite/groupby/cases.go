package groupby

import (
	"cmp"
	"errors"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

// readings takes the size, keys and skew from a case's parameters, and the rest from r.
func readings(name string, r datagen.Readings) cases.File {
	return cases.File{Name: name, Prepare: prepareReadings, Describe: func(seed uint64, p harness.Params) datagen.File {
		r.Seed, r.Size = seed, datagen.Size{Bytes: p.Size}
		r.Keys, r.Skew = cmp.Or(int(p.Keys), datagen.MeasurementKeys), *cmp.Or(p.Skew, new(0.0))
		return r
	}}
}

func orders(name string, q datagen.Question, form datagen.Form) cases.File {
	return cases.File{Name: name, Prepare: prepareOrders(q), Describe: func(seed uint64, p harness.Params) datagen.File {
		return datagen.Sales{
			Seed: seed, Size: datagen.Size{Bytes: p.Size}, Form: form,
			Keys: cmp.Or(int(p.Keys), datagen.SalesKeys), Skew: *cmp.Or(p.Skew, new(0.0)),
		}
	}}
}

func requests(format string) cases.File {
	prepare := prepareCombined
	if format == "json" {
		prepare = prepareJSON
	}
	return cases.File{Name: format, Prepare: prepare, Describe: func(seed uint64, p harness.Params) datagen.File {
		return datagen.Requests{
			Seed: seed, Size: datagen.Size{Bytes: p.Size}, JSON: format == "json",
			Keys: cmp.Or(int(p.Keys), datagen.RequestKeys), Skew: *cmp.Or(p.Skew, new(datagen.RequestSkew)),
		}
	}}
}

// The sizes of the full scale.
const (
	hundredMillionReadings = 1400e6
	twentyMillionOrders    = 1144e6
)

func usualCases(r harness.Request) []harness.Case {
	scale := r.Scale
	stations := readings("stations", datagen.Readings{}).Case(
		harness.Params{Size: harness.ByScale[int64](scale, 200e3, 700e6, hundredMillionReadings)}, cases.Seconds(scale, 20, 90))
	slow, slower := harness.ByScale[int64](scale, 200e3, 24e6, 140e6), harness.ByScale[int64](scale, 200e3, 8e6, 140e6)
	stations.Slices = map[string]int64{
		harness.NaiveName: slower, "parse=csv": slower, "parse=bytes": slow, "parse=swar": slow,
		"table=locked": slow, "table=sharded": slow, "table=private": slow, "fanout=serial": 4 * slow, "read=direct": 4 * slow,
	}
	beside := func(file cases.File, p harness.Params, strategies ...string) harness.Case {
		return cases.Only(file.Case(p, cases.Seconds(scale, 4, 40)), append([]string{""}, strategies...)...)
	}
	ordersSize := harness.Params{Size: harness.ByScale[int64](scale, 500e3, 250e6, twentyMillionOrders)}
	products := beside(orders("products", datagen.ByProduct, datagen.Form{}), ordersSize)
	if scale == harness.Small {
		return []harness.Case{stations, products}
	}
	logs := []harness.Case{
		beside(requests("combined"), harness.Params{Size: harness.ByScale[int64](scale, 500e3, 0, 900e6)}),
		beside(requests("json"), harness.Params{Size: harness.ByScale[int64](scale, 500e3, 0, 1200e6)}),
	}
	if scale == harness.Smoke {
		return append([]harness.Case{stations, products}, logs...)
	}
	capped := beside(orders("capped", datagen.TopOrders, datagen.Form{}), harness.Params{Size: twentyMillionOrders, Memory: 256e6})
	capped.Disk = twentyMillionOrders
	return append([]harness.Case{
		stations,
		beside(readings("long-names", datagen.Readings{LongNames: true}), harness.Params{Size: hundredMillionReadings, Keys: 10_000}),
		beside(readings("mixed-scales", datagen.Readings{MixedScales: true}), harness.Params{Size: hundredMillionReadings}),
		products,
		beside(orders("customers", datagen.ByCustomer, datagen.Form{}), ordersSize, "table=*"),
		beside(orders("top-orders", datagen.TopOrders, datagen.Form{}), ordersSize, "table=open"),
		capped,
	}, logs...)
}

func shapes(r harness.Request) []harness.Case {
	size, budget := cases.ShapeScale(r.Scale)
	whole, half := harness.Params{Size: size}, harness.Params{Size: size / 2}
	withKeys := func(keys int64) harness.Params { return harness.Params{Size: size / 2, Keys: keys} }
	products := func(name string, form datagen.Form) harness.Case {
		return orders(name, datagen.ByProduct, form).Case(whole, budget)
	}
	return append(orders("", datagen.ByProduct, datagen.Form{}).UsualShapes(size, budget),
		orders("customers", datagen.ByCustomer, datagen.Form{}).Case(whole, budget),
		orders("top-orders", datagen.TopOrders, datagen.Form{}).Case(whole, budget),
		products("quoted", datagen.Form{Quoted: true}),
		products("line-breaks", datagen.Form{LineBreaks: true}),
		products("crlf", datagen.Form{CRLF: true}),
		products("very-wide", datagen.Form{ExtraColumns: 1000}),
		orders("long-keys", datagen.ByCustomer, datagen.Form{KeyPrefix: csvcase.LongKeyPrefix}).Case(whole, budget),
		readings("long-names", datagen.Readings{LongNames: true}).Case(withKeys(10_000), budget),
		readings("mixed-scales", datagen.Readings{MixedScales: true}).Case(half, budget),
		readings("few-keys", datagen.Readings{}).Case(withKeys(10), budget),
		readings("many-keys", datagen.Readings{}).Case(withKeys(harness.ByScale[int64](r.Scale, 100e3, 1e6, 5e6)), budget),
		requests("combined").Case(whole, budget),
		requests("json").Case(whole, budget),
	)
}

func ownCases(r harness.Request) ([]harness.Case, error) {
	if len(r.Inputs) == 0 {
		return nil, errors.New("groupby's flags describe your own file: give --input FILE too")
	}
	return []harness.Case{cases.OwnFiles(r, ownPeers(r))}, nil
}
