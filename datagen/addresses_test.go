package datagen

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
)

// recountAddresses ranks what the text itself holds.
func recountAddresses(t *testing.T, shape AddressShape, text string) (top []addressCount, distinct int) {
	counts := map[netip.Addr]uint64{}
	if shape == AddressCSV {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			counts[netip.MustParseAddr(row[2])]++
		}
	} else {
		for line := range strings.Lines(text) {
			counts[netip.MustParseAddr(strings.Fields(line)[0])]++
		}
	}
	for _, addr := range slices.SortedFunc(maps.Keys(counts), netip.Addr.Compare) {
		top = append(top, addressCount{addr, counts[addr]})
	}
	slices.SortStableFunc(top, func(a, b addressCount) int { return cmp.Compare(b.count, a.count) })
	return top[:min(len(top), addressRanks)], len(top)
}

func TestAddressAnswersMatchTheText(t *testing.T) {
	const rows = 5000
	for _, a := range []Addresses{
		{Shape: AddressList, Skew: 1},
		{Shape: AddressList, Keys: 10, CRLF: true},
		{Shape: AddressList, Keys: 2000, Dense: true, IPv6: 0.5},
		{Shape: AddressList, Keys: 1 << 32, Sorted: true},
		{Shape: AddressLog, Skew: 1.2, IPv6: 0.3, Padding: 10},
		{Shape: AddressCSV, Keys: 3000, IPv6: 1},
	} {
		a.Seed, a.Size = 7, Size{Rows: rows}
		t.Run(fmt.Sprintf("%+v", a), func(t *testing.T) {
			var text bytes.Buffer
			answers := Answers(t.TempDir())
			if _, err := a.WriteFile(t.Context(), &text, answers); err != nil {
				t.Fatal(err)
			}
			top, distinct := recountAddresses(t, a.Shape, text.String())
			if a.Sorted && distinct != rows {
				t.Errorf("%d distinct addresses in %d lines", distinct, rows)
			}
			want := "ip,count\n"
			for _, c := range top {
				want += fmt.Sprintf("%s,%d\n", c.addr, c.count)
			}
			if got, err := os.ReadFile(answers.Path(TopAddresses)); err != nil || string(got) != want {
				t.Errorf("answer: %v\n%s\nwant\n%s", err, got, want)
			}

			tally := newAddressTally(a.source(), 256)
			for row := range int64(rows) {
				r := NewRand(a.Seed, uint64(row))
				_ = tally.keep([]int{tally.draw(&r, row)})
			}
			if err := tally.finish(t.Context(), rows); err != nil || !slices.Equal(tally.top, top) {
				t.Errorf("in small windows: %v\n%v\nwant\n%v", err, tally.top, top)
			}
		})
	}
}
