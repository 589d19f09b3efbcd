package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// readLog returns a row for each line that makes one, with | between the columns, and the numbers of the bad lines.
func readLog(t testing.TB, format, text string, plan Plan, columns ...string) (rows []string, bad []int64, err error) {
	var fields []Field
	for _, name := range columns {
		fields = append(fields, Field{Name: name, Option: "Key"})
	}
	table, err := OpenTable(t.Context(), blocks.Stream("in", strings.NewReader(text)), Format{Name: format, SkipBad: true}, fields...)
	if err != nil {
		return nil, nil, err
	}
	defer table.Close()
	summary, err := table.Scan(t.Context(), plan, func(_ int, block *Block) error {
		var found []string
		for b := range block.Batches() {
			for row := range b.Len {
				var values []string
				for _, column := range b.Columns {
					values = append(values, string(column.Text(row)))
				}
				found = append(found, strings.Join(values, "|"))
			}
		}
		return block.InOrder(func() error {
			rows = append(rows, found...)
			return nil
		})
	})
	for _, fault := range summary.FirstBad {
		bad = append(bad, fault.Line)
	}
	return rows, bad, err
}

// checkLog reads a log under every parser, in blocks of several sizes.
func checkLog(t *testing.T, format, text, columns string, want []string, wantBad ...int64) {
	t.Helper()
	for _, parser := range Parse.Values {
		for _, size := range []int{0, 31} {
			rows, bad, err := readLog(t, format, text, Plan{blocks.Plan{Workers: 3, BlockSize: size}, parser.Impl}, strings.Fields(columns)...)
			if err != nil || !slices.Equal(rows, want) || !slices.Equal(bad, wantBad) {
				t.Fatalf("parse=%s, blocks of %d, in\n%.2000s\ngot  %.200q, bad lines %v, %v\nwant %.200q, bad lines %v", parser.Name, size, text, rows, bad, err, want, wantBad)
			}
		}
	}
}

const when = ` [02/Jan/2024:10:00:07 -0130] `

func TestCombinedColumns(t *testing.T) {
	checkLog(t, "combined", `192.0.2.1 - ann`+when+`"GET /a?b=1?c HTTP/1.1" 200 512 "https://x/?y" "curl/8" "203.0.113.7, 10.0.0.8" 0.003`+"\r\n\n"+
		`::1 - - [2024-01-02T10:00:08.5Z] "POST / HTTP/2.0" 304 -`,
		strings.Join(combinedNames, " "), []string{
			"192.0.2.1|ann|2024-01-02T10:00:07-01:30|GET|/a|b=1?c|200|512|https://x/?y|curl/8|203.0.113.7, 10.0.0.8",
			"::1|-|2024-01-02T10:00:08.5+00:00|POST|/||304|0|||",
		})
}

func TestCombinedLines(t *testing.T) {
	request := func(text string) string { return `1.1.1.1 - -` + when + `"` + text + `" 400 0 "-" "-"` }
	client := func(text string) string { return text + when + `"GET / HTTP/1.1" 200 5` }
	agent := func(text string) string { return client("1.1.1.1 - -") + ` "-" "` + text + `"` }
	const bad = "bad"
	for _, c := range []struct{ line, columns, want string }{
		{request(`\x16\x03\x01\x02`), "method path query status", "|||400"},
		{request("-"), "method path", "|"},
		{request(""), "method path", "|"},
		{request("GET"), "method path", "|"},
		{request("SSH-2.0-Go"), "method path", "|"},
		{request("HELP ME"), "method path", "|"},
		{request("GET /old"), "method path", "GET|/old"},
		{request("GET /a b? HTTP/2"), "path query", "/a b|"},
		{request("BASELINE-CONTROL * HTTP/1.1"), "method path path", "BASELINE-CONTROL|*|*"},
		{request(`GET /\"x\" 200 HTTP/1.1`), "path status", `/"x" 200|400`},
		{request("GET /" + strings.Repeat("x", 100) + "?y HTTP/1.0"), "query", "y"},
		{agent(`a \"b\" \\`), "agent forwarded", `a "b" \|`},
		{agent(`\x22\x5C\xC3\xA9\t`), "agent", "\"\\é\t"},
		{agent(`\xFF\xC3(\x1B[0m\x`), "agent", `\xFF\xC3(\x1B[0m\x`},
		{client("203.0.113.7, 10.0.0.9, ::1 - -"), "ip user", "203.0.113.7|-"},
		{client("example.com:443 203.0.113.7 - bob"), "ip user", "203.0.113.7|bob"},
		{client("host.example.com - Ann [B] Lee"), "ip user", "host.example.com|Ann [B] Lee"},
		{client(`1.1.1.1 ident ""`), "user status", "|200"},
		{client("Jan 2 10:00:00 web nginx: 1.1.1.1 - -"), "ip", bad},
		{client("1.1.1.1"), "user", bad},
		{client("1.1.1.1 - -") + ` 0.003 "-" "curl"`, "agent", bad},
		{client("1.1.1.1 - -") + ` "-" "cut`, "status", bad},
		{`1.1.1.1 - - [31/Feb/2024:10:00:07 +0000] "GET / HTTP/1.1" 200 5`, "time", bad},
		{`1.1.1.1 - -` + when + `"GET / HTTP/1.1" 200`, "status", bad},
		{"2024/01/02 10:00:00 [error] 1#1: open() failed", "status", bad},
	} {
		good := client("- - -")
		rows, _, _ := readLog(t, "combined", good, Plan{}, strings.Fields(c.columns)...)
		if c.want == bad {
			checkLog(t, "combined", good+"\n"+c.line, c.columns, rows, 2)
		} else {
			checkLog(t, "combined", good+"\n"+c.line, c.columns, append(rows, c.want))
		}
	}
}

// escapeForLog writes text as Apache or nginx does.
func escapeForLog(text string, apache bool) string {
	var logged strings.Builder
	for _, c := range []byte(text) {
		switch {
		case apache && (c == '"' || c == '\\'):
			logged.Write([]byte{'\\', c})
		case c < ' ' || c > '~' || c == '"' || c == '\\':
			fmt.Fprintf(&logged, `\x%02X`, c)
		default:
			logged.WriteByte(c)
		}
	}
	return logged.String()
}

// FuzzCombined reads any text without a crash, and gets back what a server would have logged.
func FuzzCombined(f *testing.F) {
	f.Add(`a, b - ""`+when+`"GET /x?\"y HTTP/1.1" - - "\x22" "\\" "c"`+"\n"+`[] "" 200 1`, true)
	f.Add("é] \"\\ 200 ", false)
	f.Fuzz(func(t *testing.T, text string, apache bool) {
		_, _, _ = readLog(t, "combined", text, Plan{}, combinedNames...)
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
			return
		}
		path, query, _ := strings.Cut(text, "?")
		logged := escapeForLog(text, apache)
		checkLog(t, "combined", `::1 - u`+logged+when+`"GET /`+logged+` HTTP/1.1" 200 7 "`+logged+`" "`+logged+`"`,
			"ip user path query bytes referer agent", []string{strings.Join([]string{"::1", "u" + text, "/" + path, query, "7", text, text}, "|")})
	})
}

func TestJSONLines(t *testing.T) {
	const bad = "bad"
	for line, want := range map[string]string{
		`{"a":"x","b":{"c":1.5e3}}`:                                      "x|1.5e3",
		` { "b" : { "d" : [ ] , "c" : true } ,` + "\t\"a\" : null }\r":   "|true",
		`{"b":{"a":1,"d":{"c":2}},"c":3,"z":{"b":{"c":4}},"aa":5}`:       "|",
		`{"z":"\"a\":1,{\"b\":{\"c\":2}}\\","y":["a","b"],"x":"a"}`:      "|",
		`{"b":[{"c":1}],"a":["x", {"y":"]"}]}`:                           `["x", {"y":"]"}]|`,
		`{"\u0061":"\u00e9\n\/\ud83d\ude00\ud83d!","b":{"\u0063":"\""}}`: "é\n/😀\ufffd!|\"",
		`{"a":1,"a":2,"b.c":3}`:                                          "2|3",
		`{"b":{"c":"nested"},"b.c":"flat"}`:                              "|nested",
		`{}`:                                                             "|",
		`{"a":"x`:                                                        bad,
		`{"a":1,"b":{"c":2}`:                                             bad,
		`{"a":1}{"a":2}`:                                                 bad,
		`{"a":1},`:                                                       bad,
		`{"z":"cut{"a":1}`:                                               bad,
		`{"a" 1}`:                                                        bad,
		`{"a":tru}`:                                                      bad,
		`{"a":}`:                                                         bad,
		`{"a":"\q"}`:                                                     bad,
		`{'a':1}`:                                                        bad,
		`[{"a":1}]`:                                                      bad,
		`panic: "boom`:                                                   bad,
	} {
		text := "{\"a\":0}\n \n" + line + "\n{\"a\":9}"
		if want == bad {
			checkLog(t, "json", text, "a b.c", []string{"0|", "9|"}, 3)
		} else {
			checkLog(t, "json", text, "a b.c", []string{"0|", want, "9|"})
		}
	}
}

var jsonColumns = []string{"a", "b.c", "b", "b.a.longer-than-a-word", `q"`, "é"}

// lookUpJSON finds the columns in a valid object with encoding/json alone.
func lookUpJSON(object []byte, prefix string, values map[string]string, nested map[string]bool) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	for _, _ = decoder.Token(); decoder.More(); {
		key, _ := decoder.Token()
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		name, dotted := prefix+key.(string), strings.Contains(key.(string), ".")
		if !dotted || !nested[name] {
			text := string(raw)
			if raw[0] == '"' || raw[0] == 'n' {
				text = ""
				_ = json.Unmarshal(raw, &text)
			}
			values[name], nested[name] = text, !dotted
		}
		if raw[0] == '{' {
			lookUpJSON(raw, name+".", values, nested)
		}
	}
}

// checkAgainstEncodingJSON puts a line among others, where it must leave the next one alone even if it is faulty.
func checkAgainstEncodingJSON(t *testing.T, line string) {
	line = strings.NewReplacer("\n", " ", "\r", " ").Replace(line)
	text, edge := "{\"a\":0}\n"+line+"\n{\"a\":0}\n", "0|||||"
	if !json.Valid([]byte(line)) || !utf8.ValidString(line) || strings.TrimSpace(line)[0] != '{' {
		if rows, bad, err := readLog(t, "json", text, Plan{}, jsonColumns...); err != nil || rows[len(rows)-1] != edge || len(rows) < 2 || len(rows)+len(bad) > 3 {
			t.Fatalf("%q gives %q, bad lines %v, %v", line, rows, bad, err)
		}
		return
	}
	values, want := map[string]string{}, []string{}
	lookUpJSON([]byte(line), "", values, map[string]bool{})
	for _, name := range jsonColumns {
		want = append(want, values[name])
	}
	checkLog(t, "json", text, strings.Join(jsonColumns, " "), []string{edge, strings.Join(want, "|"), edge})
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"b":{"a":{"longer-than-a-word":[1,"\\"]},"c":null},"q\"":"\ud83d\ude00","\u00e9":-1.5,"b.c":"{","a" : "b"}`)
	f.Fuzz(checkAgainstEncodingJSON)
}

func TestRandomJSONAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	var object func(depth int) string
	object = func(depth int) string {
		var members []string
		for range random.IntN(6 - depth) {
			key := pick(`"a"`, `"b"`, `"b"`, `"c"`, `"b.a"`, `"b.c"`, `"\u0062"`, `"q\""`, `"é"`, `"longer-than-a-word"`, `"longer-than-a-wore"`, `"x\"a"`, `""`)
			value := pick("7", "-0.5", "null", "false", key, `"}\\"`, `"\"a\":{"`, `"`+strings.Repeat(`\\`, random.IntN(40))+`"`, "{", "{", "[")
			switch value {
			case "{":
				value = object(depth + 1)
			case "[":
				value = "[" + key + "," + object(depth+1) + "]"
			}
			members = append(members, key+pick(":", ":", ": ", " : ")+value)
		}
		return "{" + strings.Join(members, pick(",", ", ")) + pick("}", " }")
	}
	for range 300 {
		line := object(0)
		checkAgainstEncodingJSON(t, line)
		checkAgainstEncodingJSON(t, line[:random.IntN(len(line))])
	}
}

func TestW3C(t *testing.T) {
	checkLog(t, "w3c", strings.Join([]string{
		"#Software: IIS", "#Fields: date c-ip cs(User-Agent)", "d 1.1.1.1 curl", "", "d  2.2.2.2\t\"a \"\"b\"\"\" ", `d 3.3.3.3 "x`, "d 4.4.4.4",
		"#Fields: C-IP sc-status", "5.5.5.5 200", "#Remark: #Fields: x", "6.6.6.6\t-",
	}, "\r\n"), "c-ip cs(User-Agent) sc-status", []string{"1.1.1.1|curl|", `2.2.2.2|a "b"|`, `3.3.3.3|"x|`, "5.5.5.5||200", "6.6.6.6||-"}, 7)
	checkLog(t, "w3c", "1 2\n#Fields: a b\n3 4\n", "b", []string{"4"}, 1)

	const many = headSize / 2
	long := "#Fields: a b\n" + strings.Repeat("1 2\n", many) + "#Fields: late b\n" + strings.Repeat("3 4\n", many)
	checkLog(t, "w3c", long, "a late", slices.Concat(slices.Repeat([]string{"1|"}, many), slices.Repeat([]string{"|3"}, many)))
	if _, _, err := readLog(t, "w3c", long, Plan{}, "lat"); err == nil || !strings.Contains(err.Error(), `"a", "b", "late"`) {
		t.Errorf("a name in no #Fields line gives %v", err)
	}
}

// FuzzW3C reads any text without a crash, and the same in blocks of any size.
func FuzzW3C(f *testing.F) {
	f.Add("1 2\n\"a b\" \"\"\n#Fields: b\nx\n#Fields:\n#Fields: c b a\n 1  2 3\n1 \t\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = "#Fields: a b\n1 2\n" + text
		if rows, bad, err := readLog(t, "w3c", text, Plan{}, "a", "b"); err == nil {
			checkLog(t, "w3c", text, "a b", rows, bad...)
		}
	})
}

func TestLogsAskForTheirFormat(t *testing.T) {
	for text, want := range map[string]string{
		`1.1.1.1 - -` + when + `"GET /a,b HTTP/1.1" 200 5`:                   "combined",
		`1.1.1.1, ::1 - -` + when + `"-" 400 - "-" "a, b"` + "\r\n":          "combined",
		"\n{\"a\":1,\"b\":2}\n":                                              "json",
		"#Version: 1.0\n#Fields: a b\n1 2\n":                                 "w3c",
		"a,b\n1,2\n":                                                         "",
		"line\n" + `1.1.1.1 - -` + when + `"GET / HTTP/1.1" 200 5` + "\n":    "",
		"a\tb\n1\t" + `1.1.1.1 - -` + when + `"GET / HTTP/1.1" 200 5` + "\n": "",
		"payload\n{\"a\":1}\n":                                               "",
	} {
		_, _, err := readLog(t, "", text, Plan{}, "1")
		if got := LogFormatOf([]byte(text)); got != want || option.Asks(err, formatOption) != (want != "") {
			t.Errorf("%q is taken for %q, and gives %v", text, got, err)
		}
	}
}

func TestFilterOnALog(t *testing.T) {
	line := func(target, status string) string {
		return "::1 - -" + when + `"GET ` + target + ` HTTP/1.1" ` + status + ` - "-" "\x22"` + "\n"
	}
	text := line("/a?x", "200") + line(`/\x22b?y`, "500") + line("/b", "404") + line("/c", "503")
	for _, null := range [][]string{nil, {"-"}} {
		filter, _ := ParseFilter([]string{"status>=500", "path~b"})
		fields := append([]Field{{Name: "path"}, {Name: "query"}, {Name: "bytes"}, {Name: "agent"}}, filter.Fields()...)
		table, err := OpenTable(t.Context(), blocks.Stream("in", strings.NewReader(text)), Format{Name: "combined", Null: null}, fields...)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		_, err = table.Scan(t.Context(), Plan{}, func(_ int, block *Block) error {
			for b := range block.Batches() {
				filter.NewSelector().Apply(b)
				for i := range b.Len * 4 {
					got = append(got, string(b.Columns[i%4].Text(i/4)))
				}
			}
			return nil
		})
		if table.Close(); err != nil || !slices.Equal(got, []string{`/"b`, "y", "0", `"`}) {
			t.Errorf("nulls %q: got %q, %v", null, got, err)
		}
	}
}

func TestMistypedColumns(t *testing.T) {
	if _, _, err := readLog(t, "combined", "x", Plan{}, "url"); !errors.Is(err, ErrNoColumn) || !strings.Contains(err.Error(), `its columns are "ip"`) {
		t.Errorf("got %v", err)
	}
	text := strings.Repeat("{}\n", 100) + `{"a":1}`
	table, err := OpenTable(t.Context(), blocks.Stream("in", strings.NewReader(text)), Format{Name: "json"}, Field{Name: "a"}, Field{Name: "A"})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	summary, err := table.Scan(t.Context(), Plan{Plan: blocks.Plan{BlockSize: 50}}, func(_ int, block *Block) error {
		block.Batches()(func(*Batch) bool { return true })
		return nil
	})
	if notices := table.Notices(summary); err != nil || len(notices) != 1 || !strings.Contains(notices[0].String(), `for the key "A"`) {
		t.Errorf("got %v, %v", notices, err)
	}
}
