package address_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// parsers leaves out simd where it is swar under another name.
var parsers = func() map[string]address.Parser {
	all := map[string]address.Parser{"netip": address.NetIP(), "swar": address.SWAR()}
	if vector.Best().Tier > vector.TierPortable {
		all["simd"] = address.SIMD()
	}
	return all
}()

// padded returns text as a block holds it: a line, with anything at all behind.
func padded(text string) []byte {
	return []byte(text + "\n" + strings.Repeat("1.\n2", address.Padding/4))[:len(text)+1]
}

func parse(p address.Parser, field string) string {
	if addr, ok := p.Parse(padded(field)[:len(field)]); ok {
		return addr.NetIP().String()
	}
	return ""
}

var spellings = map[string][]string{
	"1.2.3.4": {
		"1.2.3.4", "1.2.3.4:80", `"1.2.3.4"`, "'1.2.3.4:65535'", "[1.2.3.4]", "[1.2.3.4]:0", "(1.2.3.4)", "<1.2.3.4>",
		"\ufeff1.2.3.4", "::ffff:1.2.3.4", "::FFFF:102:304", "0:0:0:0:0:ffff:1.2.3.4", "::ffff:1.2.3.4:80", `"[::ffff:1.2.3.4]:443"`,
		"1.2.3.4,", "1.2.3.4, 5.6.7.8", `"1.2.3.4:80,`, `["1.2.3.4","5.6.7.8"]`,
	},
	"2001:db8::1":    {"2001:db8::1", "2001:0DB8:0000:0000:0000:0000:0000:0001", "[2001:db8:0::1]:8080", "2001:db8::1%eth0", "2001:db8::0.0.0.1"},
	"2001:db8::1:80": {"2001:db8::1:80"},
	"::":             {"::", "0::0", "[::]"},
	"::102:304":      {"::1.2.3.4"},
	"0.0.0.0":        {"0.0.0.0"},
	"": {
		"", "-", "1.2.3", "1.2.3.4.", "1.2.3.4.5", "1.2.3.4.example.net", "256.1.1.1", "1.2.3.1000", "01.2.3.4", "1..3.4", "unknown, 1.2.3.4",
		"1.2.3.4:", "1.2.3.4:65536", "1.2.3.4:http", "1.2.3.4:80:80", "1.2.3.4/24", "1.2.3.4%eth0", `"1.2.3.4`, `"`, "[::1", "[::1]x", "[]",
		"12:30:45", "1:2:3:4:5:6:7", "1:2:3:4:5:6:7:8:9", "1:2:3:4::5:6:7:8", "1::2::3", ":::", ":1::", "1::2:", "12345::", "::1%", "::g",
		"0000000001.2.3.4", "255.255.255.2555",
	},
}

func TestSpellings(t *testing.T) {
	for name, p := range parsers {
		for want, fields := range spellings {
			for _, field := range fields {
				if got := parse(p, field); got != want {
					t.Errorf("%s: %q gives %q, want %q", name, field, got, want)
				}
			}
		}
	}
}

// checkAgainstNetIP takes any text as a field, and as lines.
func checkAgainstNetIP(t *testing.T, text string) {
	want := parse(parsers["netip"], text)
	if addr, err := netip.ParseAddr(text); err == nil && len(text) <= address.MaxField && addr.Zone() == "" && want != addr.Unmap().String() {
		t.Fatalf("%q gives %q, but net/netip reads %v", text, want, addr)
	}
	data := padded(text)
	var wantEnds, wantNumbers, wantOthers []uint32
	starts := []uint32{0}
	for line := range bytes.Lines(data) {
		addr, _ := netip.ParseAddr(string(line[:bytes.IndexFunc(line, func(r rune) bool { return r <= ' ' })]))
		if addr.Is4() {
			wantNumbers = append(wantNumbers, uint32(address.From16(addr.As16()).Lo))
		} else {
			wantOthers = append(wantOthers, uint32(len(wantEnds)))
		}
		wantEnds = append(wantEnds, starts[len(starts)-1]+uint32(len(line)))
		starts = append(starts, wantEnds[len(wantEnds)-1])
	}
	room := func() []uint32 { return make([]uint32, len(wantEnds)+2*address.Padding) }
	for name, p := range parsers {
		if name == "netip" {
			continue
		}
		if got := parse(p, text); got != want {
			t.Fatalf("%s: %q gives %q, want %q", name, text, got, want)
		}
		if ends := p.LineEnds(data, room()); !slices.Equal(ends, wantEnds) {
			t.Fatalf("%s: lines of %q end at %v, want %v", name, text, ends, wantEnds)
		}
		numbers, others := p.Quads(data, starts[:len(wantEnds)], room(), room())
		if !slices.Equal(numbers, wantNumbers) || !slices.Equal(others, wantOthers) {
			t.Fatalf("%s: %q gives %x and %v, want %x and %v", name, text, numbers, others, wantNumbers, wantOthers)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, fields := range spellings {
		for _, field := range fields {
			f.Add(field)
		}
	}
	f.Add(strings.Repeat("\n", 200))
	f.Fuzz(checkAgainstNetIP)
}

func TestNearMissesAgreeWithNetIP(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	octet := func() string {
		return pick("0", "7", "10", "99", "100", "255", fmt.Sprint(r.IntN(300)), pick("", "00", "012", "1000", "x"))
	}
	quad := func() string { return octet() + "." + octet() + "." + octet() + pick(".", ".", ".", ":") + octet() }
	for range 20_000 {
		checkAgainstNetIP(t, quad()+pick("", " x", "\r", ".", ":80", "\xff", "\n"+quad()))
		six := pick("", "", "", "::", ":")
		for range r.IntN(9) {
			six += pick("0", "a", "1F", "abc", "ffff", fmt.Sprintf("%x", r.IntN(70_000))) + pick(":", ":", ":", ":", ":", ":", ":", "::")
		}
		checkAgainstNetIP(t, six+pick("", "1", "beef", quad())+pick("", "", "", "%", "%lo"))
	}
}

func FuzzField(f *testing.F) {
	f.Add("  one\ttwo   three four five six 1.2.3.4\r", uint8(6), uint8(9))
	f.Add("a "+strings.Repeat("b", 300)+" c", uint8(1), uint8(250))
	f.Add("\x00\x00é 1.2.3.4", uint8(2), uint8(0))
	f.Fuzz(func(t *testing.T, line string, index, cut uint8) {
		line = strings.ReplaceAll(line, "\n", " ")
		want, n := "", int(index)+1
		if fields := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' }); n <= len(fields) {
			want = fields[n-1]
		}
		if got := string(address.Field(padded(line), n)); got != want {
			t.Fatalf("field %d of %q is %q, want %q", n, line, got, want)
		}
		at := min(int(cut), len(line))
		short := string(address.Shorten([]byte(line[:at]), n)) + line[at:]
		if got := string(address.Field(padded(short), n)); got != want && min(len(got), len(want)) <= address.MaxField {
			t.Fatalf("field %d of %q, shortened to %q, is %q", n, line, short, got)
		}
	})
}

func BenchmarkQuads(b *testing.B) {
	const lines = 50_000
	var list strings.Builder
	for range lines {
		fmt.Fprintln(&list, address.From4(rand.Uint32()).NetIP())
	}
	text := padded(list.String())
	starts, numbers, others := make([]uint32, 2*lines), make([]uint32, lines), make([]uint32, lines)
	for name, p := range parsers {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				p.LineEnds(text, starts[1:])
				p.Quads(text, starts[:lines], numbers, others)
			}
		})
	}
}
