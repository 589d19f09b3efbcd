package lesson

import (
	"reflect"
	"strings"
	"testing"
)

// page writes ' for a backtick, which a raw string cannot hold.
func page(body string) string {
	return strings.ReplaceAll("# demo: a title\n\n"+body+`
## Use it

'''sh
bench do demo FILE --strategy STRATEGY -k 3
'''

'''go
import "demo"

demo.Run(demo.Options{Strategy: "STRATEGY"})
'''
`, "'", "`")
}

func TestParse(t *testing.T) {
	source := page("Intro\ngoes on.\n\n## One\n\n'''go a/b.go\nx := 1\n\n## not a heading\n'''\n> **Claim:** 'a=b' finishes.\n")
	want := []Section{
		{"demo: a title", []Part{Prose{"Intro", "goes on."}}},
		{"One", []Part{
			Code{"go", "a/b.go", []string{"x := 1", "", "## not a heading"}},
			Claim{Subject: "a=b", Verb: "finishes", Relation: Finishes, Factor: 1},
		}},
	}
	for _, lineEnd := range []string{"\n", "\r\n"} {
		got, err := Parse(strings.ReplaceAll(source, "\n", lineEnd))
		if err != nil || !reflect.DeepEqual(got.Sections, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for source, want := range map[string]string{
		"no title":           "line 1",
		"# t\n\n```go\nx":    "line 3: this code fence",
		"# t\n\n## Use it\n": `"Use it" needs`,
		page("> **Claim:** 'a' is nicer than 'b'.\n"): `line 3: claim`,
		page("> **Claim:** 'a' is faster than.\n"):    `cannot check`,
		page("> **Claim:** a is faster than b.\n"):    `should read like`,
	} {
		if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestParseClaim(t *testing.T) {
	for sentence, want := range map[string]Claim{
		"`a` is at least 2.5× faster than `b` with `cache=cold`.": {"a", "b", "is at least 2.5× faster than", Less, Time, 2.5, "cache=cold"},
		"`a` is within 25% of `ceiling`.":                         {"a", "ceiling", "is within 25% of", Near, Time, 1.25, ""},
		"`a` needs memory that grows with the input.":             {"a", "", "needs memory that grows with the input", Growing, Memory, 1, ""},
	} {
		if got, err := ParseClaim(sentence); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", sentence, got, err)
		}
	}
}

func TestRecipeTakesStrategyAndSettings(t *testing.T) {
	p, err := Parse(page(""))
	if err != nil {
		t.Fatal(err)
	}
	settings := []Setting{{"block-size", "64kB", 64000}}
	if got := p.Recipe.Command("a=b", settings); got != "bench do demo FILE --strategy a=b --block-size 64kB -k 3" {
		t.Errorf("command: %s", got)
	}
	if got := p.Recipe.Go("a=b", settings); !strings.HasSuffix(got, `Options{Strategy: "a=b", BlockSize: 64000})`) {
		t.Errorf("Go: %s", got)
	}
}
