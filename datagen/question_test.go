package datagen

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkQuestion works a question out again from the text of the rows that pass its filter,
// each of which is the keys followed by the value.
func checkQuestion(t *testing.T, q Question, answers Answers, rows [][]string) {
	t.Helper()
	values := map[string][]*big.Rat{}
	for _, row := range rows {
		key := strings.Join(row[:len(q.Keys)], "\x00")
		values[key] = append(values[key], rational(t, row[len(q.Keys)]))
	}
	sum := func(key string) *big.Rat {
		total := new(big.Rat)
		for _, value := range values[key] {
			total.Add(total, value)
		}
		return total
	}
	keys := slices.Sorted(maps.Keys(values))
	if q.Top > 0 {
		slices.SortStableFunc(keys, func(a, b string) int { return sum(b).Cmp(sum(a)) })
		keys = keys[:q.Top]
	}
	text, err := os.ReadFile(answers.Path(q.Answer))
	mustDo(t, err)
	answer := parseTable(t, text, ',')[1:]
	if len(answer) != len(keys) || len(keys) == 0 {
		t.Fatalf("%s has %d groups, want %d", q.Answer, len(answer), len(keys))
	}
	for i, key := range keys {
		if got := strings.Join(answer[i][:len(q.Keys)], "\x00"); got != key {
			t.Fatalf("%s: group %d is %q, want %q", q.Answer, i, got, key)
		}
		count := big.NewRat(int64(len(values[key])), 1)
		right := map[string]*big.Rat{
			"count": count, "sum": sum(key), "mean": new(big.Rat).Quo(sum(key), count),
			"min": slices.MinFunc(values[key], (*big.Rat).Cmp), "max": slices.MaxFunc(values[key], (*big.Rat).Cmp),
		}
		for j, aggregate := range q.Aggregates {
			function, _, _ := strings.Cut(aggregate, ":")
			got, want := rational(t, answer[i][len(q.Keys)+j]), right[function]
			off, _ := new(big.Rat).Sub(got, want).Float64()
			if off != 0 && (function != "mean" || off < -1e-12 || off > 1e-12) {
				t.Fatalf("%s: %s of %q is %s, want %s", q.Answer, aggregate, key, got, want)
			}
		}
	}
}

func rational(t *testing.T, text string) *big.Rat {
	t.Helper()
	value, ok := new(big.Rat).SetString(text)
	if !ok {
		t.Fatalf("%q is no number", text)
	}
	return value
}

func TestReadingsAnswer(t *testing.T) {
	for _, spec := range []Readings{
		{Keys: MeasurementKeys},
		{Keys: 2000, LongNames: true, MixedScales: true, Form: Form{Quoted: true, LineBreaks: true}},
	} {
		spec.Size.Rows = 20_000
		text, answers := generateTable(t, spec)
		rows := parseTable(t, text, ';')
		checkQuestion(t, ByStation, answers, rows)
		longest, scales := 0, map[int]bool{}
		for _, row := range rows {
			_, decimals, _ := strings.Cut(row[1], ".")
			longest, scales[len(decimals)] = max(longest, len(row[0])), true
			if !utf8.ValidString(row[0]) {
				t.Fatalf("%q is not UTF-8", row[0])
			}
		}
		if (longest == 100) != spec.LongNames || (len(scales) == 5) != spec.MixedScales {
			t.Errorf("%+v has names of up to %d bytes, and the scales %v", spec, longest, scales)
		}
	}
}

func TestSalesAnswers(t *testing.T) {
	text, answers := generateTable(t, Sales{Size: Size{Rows: 5000}, Keys: 300, Form: Form{KeyPrefix: 3}})
	var products, customers, orders [][]string
	for _, row := range parseTable(t, text, ',')[1:] {
		if row[5] == "paid" {
			products = append(products, []string{row[3], row[4], row[7]})
		}
		customers, orders = append(customers, []string{row[2], row[7]}), append(orders, []string{row[0], row[7]})
	}
	checkQuestion(t, ByProduct, answers, products)
	checkQuestion(t, ByCustomer, answers, customers)
	checkQuestion(t, TopOrders, answers, orders)
}

func TestRequestsAnswers(t *testing.T) {
	spec := Requests{Size: Size{Rows: 5000}, Keys: 300, Skew: RequestSkew}
	text, answers := generateTable(t, spec)
	combined := regexp.MustCompile(`^[\d.]+ - - \[[^]]+\] "[A-Z]+ ([^ ?]+)\S* HTTP/1.1" (\d+) \d+ "[^"]*" "(?:[^"\\]|\\")*"\n$`)
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		match := combined.FindStringSubmatch(line)
		if match == nil {
			t.Fatalf("%q is not in the combined format", line)
		}
		if status, _ := strconv.Atoi(match[2]); status >= 500 {
			rows = append(rows, match[1:])
		}
	}
	checkQuestion(t, ErrorsByPath, answers, rows)

	spec.JSON, rows = true, nil
	text, answers = generateTable(t, spec)
	for line := range bytes.Lines(text) {
		var object struct{ Request struct{ Path string } }
		mustDo(t, json.Unmarshal(line, &object))
		rows = append(rows, []string{object.Request.Path, "0"})
	}
	checkQuestion(t, RequestsByPath, answers, rows)
}

func TestMeansHaveFifteenDigits(t *testing.T) {
	for value, want := range map[string]string{
		"0": "0", "100": "100", "25/2": "12.5", "-2/3": "-0.666666666666667", "1/3000": "0.000333333333333333",
		"2000/3": "666.666666666667", "1.000000000000005": "1.00000000000001", "9.9999999999999999": "10",
	} {
		if got := fifteenDigits(rational(t, value)); got != want {
			t.Errorf("%s gives %s, want %s", value, got, want)
		}
	}
}
