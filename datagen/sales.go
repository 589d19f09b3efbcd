package datagen

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"
)

// Sales is a shop's order lines: a CSV with a header and about 57 bytes a row.
// It answers [ByProduct], [ByCustomer] and [TopOrders].
type Sales struct {
	Seed uint64
	Size Size
	// Keys is the number of customers, and Skew that of [NewPicker].
	Keys int
	Skew float64
	// Form's KeyPrefix lengthens the customers.
	Form Form
}

// SalesKeys is the usual number of customers.
const SalesKeys = 100_000

// The questions that [Sales] answers.
var (
	// ByProduct has 12,000 groups.
	ByProduct = Question{
		Answer: "by-product.csv", Keys: []string{"region", "product"}, Where: []string{"status=paid"},
		Aggregates: []string{"count", "sum:amount", "mean:amount"},
	}
	// ByCustomer has a group for each of the Keys.
	ByCustomer = Question{Answer: "by-customer.csv", Keys: []string{"customer"}, Aggregates: []string{"count", "sum:amount"}}
	// TopOrders has 17 groups for every 20 rows, up to 20,000,000 rows. A larger file has at most 64 million.
	TopOrders = Question{Answer: "top-orders.csv", Keys: []string{"order"}, Aggregates: []string{"sum:amount"}, Top: 10}
)

const (
	salesProducts = 1000
	mostOrders    = 64_000_000
	centsPerUnit  = 100
)

var (
	salesRegions = [...]string{
		"north", "north-east", "east", "south-east", "south", "south-west",
		"west", "north-west", "capital", "coast", "islands", "abroad",
	}
	salesStatuses = [...]string{"paid", "paid", "paid", "open", "refunded"}
)

// Check reports settings that are out of range.
func (s Sales) Check() error { return s.Form.check(s.Keys, s.Skew) }

// Columns names the columns.
func (s Sales) Columns() []string {
	return append([]string{"order", "day", "customer", "region", "product", "status", "quantity", "amount"}, s.Form.addedColumns()...)
}

func (s Sales) rowBytes() int64 { return s.Form.rowBytes(57, 8) }

// Info implements [Spec].
func (s Sales) Info() Info {
	bytes := s.Size.Estimate(s.rowBytes())
	return Info{Name: "sales.csv", Version: 1, Bytes: bytes + min(bytes, int64(s.Keys)*s.rowBytes())}
}

// sale is what one row says.
type sale struct {
	order, customer, cents int32
	product                int16
	region, status         int8
}

// WriteFile implements [File].
func (s Sales) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	if err := s.Check(); err != nil {
		return 0, err
	}
	out, customers := s.Form.writer(','), NewPicker(s.Keys, s.Skew)
	orders := int(min(1+3*(s.Size.Estimate(s.rowBytes())/s.rowBytes()), mostOrders))
	var days [365]string
	for i := range days {
		days[i] = time.Unix(logStart, 0).UTC().AddDate(0, 0, i).Format(time.DateOnly)
	}
	stream := Stream[sale]{Seed: s.Seed, Size: s.Size, Header: out.header(s.Columns())}
	stream.Row = func(buf []byte, r *Rand, _ int64) ([]byte, sale) {
		row := sale{
			order: int32(r.N(orders)), customer: int32(customers.Pick(r)), cents: int32(100 + r.N(99_900)),
			product: int16(r.N(salesProducts)), region: int8(r.N(len(salesRegions))), status: int8(r.N(len(salesStatuses))),
		}
		buf = out.next(appendOrder(out.begin(buf), int(row.order)))
		buf = out.text(buf, days[r.N(len(days))])
		buf = out.next(appendCustomer(append(buf, out.keyPrefix...), int(row.customer)))
		buf = out.text(buf, salesRegions[row.region])
		buf = out.next(appendProduct(buf, int(row.product)))
		buf = out.number(out.text(buf, salesStatuses[row.status]), 1+r.N(9))
		return out.finish(out.decimal(buf, int(row.cents), 2), r), row
	}
	if !answers.Wanted() {
		return stream.Write(ctx, w)
	}
	sums := salesTotals{
		byProduct:  make([]totals, len(salesRegions)*salesProducts),
		byCustomer: make([]totals, s.Keys),
		byOrder:    make([]uint32, orders),
	}
	stream.Keep = sums.add
	rows, err := stream.Write(ctx, w)
	if err != nil {
		return 0, err
	}
	return rows, sums.save(answers, out.keyPrefix)
}

func appendOrder(buf []byte, n int) []byte    { return appendNatural(append(buf, 'o'), n) }
func appendCustomer(buf []byte, n int) []byte { return appendNatural(append(buf, 'c'), n) }
func appendProduct(buf []byte, n int) []byte  { return appendNatural(append(buf, "sku"...), n) }

// salesTotals works out the answers of [Sales].
type salesTotals struct {
	byProduct, byCustomer []totals
	// byOrder holds only each order's cents, since there are so many.
	byOrder []uint32
}

func (t salesTotals) add(rows []sale) error {
	for _, row := range rows {
		if salesStatuses[row.status] == "paid" {
			t.byProduct[int(row.region)*salesProducts+int(row.product)].add(int64(row.cents))
		}
		t.byCustomer[row.customer].add(int64(row.cents))
		t.byOrder[row.order] += uint32(row.cents)
	}
	return nil
}

func (t salesTotals) save(answers Answers, keyPrefix string) error {
	products := groupsOf(t.byProduct, func(n int) []string {
		return []string{salesRegions[n/salesProducts], string(appendProduct(nil, n%salesProducts))}
	})
	customers := groupsOf(t.byCustomer, func(n int) []string { return []string{keyPrefix + string(appendCustomer(nil, n))} })
	return errors.Join(
		ByProduct.save(answers, products, centsPerUnit),
		ByCustomer.save(answers, customers, centsPerUnit),
		TopOrders.save(answers, t.leadingOrders(), centsPerUnit),
	)
}

// leadingOrders lists every order that was at least tied for a place when the walk reached it.
func (t salesTotals) leadingOrders() (orders []group) {
	largest := slices.Repeat([]uint32{1}, TopOrders.Top) // in rising order
	for order, cents := range t.byOrder {
		if cents >= largest[0] {
			orders = append(orders, group{[]string{string(appendOrder(nil, order))}, totals{sum: int64(cents)}})
			largest[0] = cents
			slices.Sort(largest)
		}
	}
	return orders
}
