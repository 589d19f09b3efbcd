package datagen

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// TableSumAnswer names the answer of [Codes] and [Orders]: the [TableSum] of a table that holds their rows.
const TableSumAnswer = "table.txt"

// RowHash fingerprints a row's values in their order. It is FNV-1a, started from zero.
type RowHash uint64

// Text adds a value.
func (h RowHash) Text(value []byte) RowHash {
	for _, c := range value {
		h = h.add(RowHash(c))
	}
	return h.add(256)
}

// Null adds a NULL.
func (h RowHash) Null() RowHash { return h.add(257) }

func (h RowHash) add(symbol RowHash) RowHash { return (h ^ symbol) * 0x100000001b3 }

// TableSum is the count and checksum of a table's rows, whatever their order.
type TableSum struct{ Rows, Checksum uint64 }

// Add counts a row.
func (s *TableSum) Add(row RowHash) { s.Rows, s.Checksum = s.Rows+1, s.Checksum+Mix(uint64(row)) }

func (s TableSum) String() string {
	return fmt.Sprintf("%d rows, checksum %016x\n", s.Rows, s.Checksum)
}

func writeTable(ctx context.Context, w io.Writer, answers Answers, stream Stream[RowHash]) (int64, error) {
	var sum TableSum
	stream.Keep = func(rows []RowHash) error {
		for _, row := range rows {
			sum.Add(row)
		}
		return nil
	}
	rows, err := stream.Write(ctx, w)
	if err != nil {
		return 0, err
	}
	return rows, answers.Save(TableSumAnswer, func(w *bufio.Writer) error {
		_, err := w.WriteString(sum.String())
		return err
	})
}

// Codes is a text file of 16-character lines, all different and in random order.
type Codes struct {
	Size Size
	Seed uint64
}

// Info implements [Spec].
func (c Codes) Info() Info { return Info{Name: "codes.txt", Version: 1, Bytes: c.Size.Estimate(17)} }

// WriteFile implements [File].
func (c Codes) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	return writeTable(ctx, w, answers, Stream[RowHash]{Seed: c.Seed, Size: c.Size, Row: func(buf []byte, r *Rand, _ int64) ([]byte, RowHash) {
		code := randomCode(r)
		return append(append(buf, code[:]...), '\n'), RowHash(0).Text(code[:])
	}})
}

// randomCode must be the first use of a row's generator, whose first number no other row has.
func randomCode(r *Rand) (code [16]byte) {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	n := r.Uint64()
	for i := range code {
		// Eleven characters hold all 64 bits.
		if i == 11 {
			n = r.Uint64()
		}
		code[i], n = alphabet[n%62], n/62
	}
	return code
}

// Orders is a ten-column CSV with a header, quoted commas and quotes, Chinese and
// accented text, and empty fields. Its first column is unique and in random order.
type Orders struct {
	Size Size
	Seed uint64
	// CRLF ends rows as Windows does, LineBreaks puts some in the notes, and Sorted makes the first column rise.
	CRLF, LineBreaks, Sorted bool
}

// OrdersHeader is the first line of [Orders].
const OrdersHeader = "code,number,placed,customer,city,product,quantity,price,status,note"

// Info implements [Spec].
func (o Orders) Info() Info { return Info{Name: "orders.csv", Version: 1, Bytes: o.Size.Estimate(115)} }

// WriteFile implements [File].
func (o Orders) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	cities := []string{"Oslo", "São Paulo", "上海", "Washington, D.C.", "Kraków", "Nairobi", "東京", "Lima"}
	products := []string{`27" monitor`, "keyboard", "cable, 2 m", "desk lamp", "notebook", "咖啡豆", "crème brûlée set"}
	statuses := []string{"paid", "shipped", "delivered", "returned"}
	notes := []string{"", "", "", "leave at the door", `C:\orders\new`, "gift 🎁"}
	if o.LineBreaks {
		notes = append(notes[2:], "ring twice,\nthen wait", "\"fragile\"\n\nthis way up\n")
	}
	end := "\n"
	if o.CRLF {
		end = "\r\n"
	}
	return writeTable(ctx, w, answers, Stream[RowHash]{Seed: o.Seed, Size: o.Size, Header: OrdersHeader + end, Row: func(buf []byte, r *Rand, row int64) ([]byte, RowHash) {
		code, cents := randomCode(r), 100+r.N(99900)
		if o.Sorted {
			copy(code[:], fmt.Sprintf("%010d", row))
		}
		var hash RowHash
		for _, value := range [...]string{
			string(code[:]),
			strconv.FormatInt(row+1, 10),
			time.Unix(1_700_000_000+row, 0).UTC().Format(time.DateTime),
			"customer" + strconv.Itoa(r.N(1e6)),
			cities[r.N(len(cities))],
			products[r.N(len(products))],
			strconv.Itoa(1 + r.N(20)),
			strconv.Itoa(cents/100) + "." + strconv.Itoa(100 + cents%100)[1:],
			statuses[r.N(len(statuses))],
			notes[r.N(len(notes))],
		} {
			if value == "" {
				hash = hash.Null()
			} else {
				hash = hash.Text([]byte(value))
			}
			if strings.ContainsAny(value, ",\"\n") {
				value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			buf = append(append(buf, value...), ',')
		}
		return append(buf[:len(buf)-1], end...), hash
	}})
}
