package doc

import (
	"bytes"
	"strings"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/bulkbench/bulkbench/harness/internal/chart"
)

const hostile = "<script>x</script> | `a` **b** [c](d) &amp; \\ \x1b[2J\x01\n# e"

func everyBlock(name string) Document {
	table := Table{Columns: Words(name, "after")}
	table.Add(Textf("`%s` %s", name, name), "last")
	figure := Figure{Name: name, Title: name, Source: name, Caption: name, Chart: chart.Bars{{Label: name, Value: 1}}}
	return Document{Title: name, Subtitle: Plain(name), Blocks: []Block{
		Heading{2, name}, Paragraph(Plain(name)), List{Plain(name)}, Notes{Plain(name)}, Warning(Plain(name)),
		Code{"sh", "```\n" + name}, Link{Label: Plain(name), Path: "a b/(c)"}, Link{Label: "up", Heading: name}, Finding{Plain(name), Plain(name)}, table, Gallery{figure, figure},
		Cards{{Title: name, Subtitle: name, Figure: name, Legend: name}}, Details{Summary: name},
	}}
}

func TestNamesStayTextInHTML(t *testing.T) {
	page := string(everyBlock(hostile).HTML())
	if strings.Contains(page, "<script") || strings.ContainsAny(page, "\x1b\x01") || !strings.Contains(page, "&lt;script&gt;x") {
		t.Error(page)
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	text, charts := everyBlock(hostile).Markdown("my charts")
	var rendered bytes.Buffer
	reader := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := reader.Convert(text, &rendered); err != nil {
		t.Fatal(err)
	}
	page := rendered.String()
	for _, markup := range []string{"<script", "<strong>b<", `href="d"`, "<code>a<", "<h1>e"} {
		if strings.Contains(page, markup) {
			t.Errorf("a name made %s in:\n%s", markup, page)
		}
	}
	for _, want := range []string{"<td>last</td>", `href="a%20b/%28c%29"`, `src="my%20charts/script-x-script`} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
	if len(charts) != 2 {
		t.Errorf("two figures of one name made %d files", len(charts))
	}
}

func TestNamesCannotSteerATerminal(t *testing.T) {
	var out strings.Builder
	if err := WriteText(&out, everyBlock(hostile).Blocks...); err != nil || strings.ContainsAny(out.String(), "\x1b\x01") {
		t.Errorf("%q, %v", out.String(), err)
	}
}

func TestTerminalTablesFitAndBreakNoWord(t *testing.T) {
	cell := rapid.StringMatching(`((x/x|中中中) ){0,40}`)
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(cell, 1, 3).Draw(t, "cells")
		table := Table{Columns: Words(make([]string, len(cells))...), Rows: []Row{{}}}
		for _, c := range cells {
			table.Rows[0].Cells = append(table.Rows[0].Cells, Plain(c))
		}
		var out strings.Builder
		if err := WriteText(&out, table); err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(out.String(), "\n") {
			if twwidth.Width(line) > Width {
				t.Fatalf("too wide: %q", line)
			}
		}
		if got, want := strings.Count(out.String(), "x/x"), strings.Count(strings.Join(cells, ""), "x/x"); got != want {
			t.Fatalf("%d of %d words are left", got, want)
		}
	})
}

func TestLongCommandsWrapAsAShellWouldHaveIt(t *testing.T) {
	long := strings.Repeat("x", 60)
	var out strings.Builder
	err := WriteText(&out, Code{"sh", "do --a " + long + " --b " + long})
	if want := "    do --a " + long + " \\\n        --b " + long + "\n\n"; err != nil || out.String() != want {
		t.Errorf("%q, %v", out.String(), err)
	}
}

func TestTerminalAlignsWordsLeftAndNumbersRight(t *testing.T) {
	table := Table{Columns: append(Words("name"), Numbers("time")...)}
	table.Add("北京市", "1 s")
	table.Add("a", "100 ms")
	const want = "name      time\n--------------\n北京市     1 s\na       100 ms\n\n"
	var out strings.Builder
	if err := WriteText(&out, table); err != nil || out.String() != want {
		t.Errorf("got (%v):\n%s", err, &out)
	}
}
