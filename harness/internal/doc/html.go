package doc

import (
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/chart"
)

//go:embed page.css
var pageStyle string

// The page needs no script and nothing from outside, and tells the browser to allow neither.
const pageFrame = `<!DOCTYPE html>
%s
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
%s%s</style>
</head>
<body>
<header><h1>%[2]s</h1><p>%[5]s</p></header>
<nav><div>%s</div></nav>
<main>
%s</main>
</body>
</html>
`

type page struct {
	strings.Builder
	menu    strings.Builder
	anchors map[string]bool
}

// HTML renders the document as one page that holds its styles and charts.
func (d Document) HTML() []byte {
	p := page{anchors: map[string]bool{}}
	p.blocks(d.Blocks)
	return fmt.Appendf(nil, pageFrame, Generated, escape(d.Title), chart.Style, pageStyle, d.Subtitle.html(), &p.menu, &p)
}

func (p *page) blocks(blocks []Block) {
	for _, b := range blocks {
		b.html(p)
	}
}

func (h Heading) html(p *page) {
	id := unique(Slug(h.Text), func(s string) bool { return s == "" || p.anchors[s] })
	p.anchors[id] = true
	fmt.Fprintf(p, "<h%d id=\"%s\">%s</h%[1]d>\n", h.Level, id, escape(h.Text))
	if h.Level == 2 {
		fmt.Fprintf(&p.menu, `<a href="#%s">%s</a>`, id, escape(h.Text))
	}
}

func (t Paragraph) html(p *page) { fmt.Fprintf(p, "<p>%s</p>\n", Text(t).html()) }
func (l List) html(p *page)      { p.list("points", l) }
func (n Notes) html(p *page)     { p.list("notes", n) }

func (f Finding) html(p *page) {
	fmt.Fprintf(p, "<p>%s<br><small>%s</small></p>\n", f.Verdict.html(), f.Evidence.html())
}

func (w Warning) html(p *page) {
	fmt.Fprintf(p, "<p class=\"warning\"><strong>Warning:</strong> %s</p>\n", Text(w).html())
}

func (l Link) html(p *page) {
	fmt.Fprintf(p, "<p><a href=\"%s\">%s</a></p>\n", escape(l.href()), l.Label.html())
}

func (c Code) html(p *page) {
	source := html.EscapeString(strings.Join(c.lines(), "\n"))
	if c.Language == "sh" {
		// In a box of its own, a flag cannot wrap after its hyphens.
		words := strings.Split(source, " ")
		for i, word := range words {
			if strings.HasPrefix(word, "--") {
				words[i] = "<span>" + word + "</span>"
			}
		}
		source = strings.Join(words, " ")
	}
	fmt.Fprintf(p, "<pre class=\"%s\">%s</pre>\n", escape(c.Language), source)
}

func (p *page) list(class string, items []Text) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(p, "<ul class=\"%s\">\n", class)
	for _, item := range items {
		fmt.Fprintf(p, "<li>%s</li>\n", item.html())
	}
	p.WriteString("</ul>\n")
}

func (t Table) html(p *page) {
	names := slices.IndexFunc(t.Columns, func(c Column) bool { return !c.Number })
	cell := func(tag string, column int, text Text) {
		fmt.Fprintf(p, "<%s%s%s>%s</%[1]s>", tag, classIf(t.Columns[column].Number, "number"), classIf(column == names, "name"), text.html())
	}
	p.WriteString("<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>")
	for i, c := range t.Columns {
		cell("th", i, Plain(c.Name))
	}
	p.WriteString("</tr></thead>\n<tbody>\n")
	for _, row := range t.Rows {
		fmt.Fprintf(p, "<tr%s>", classIf(row.Highlight, "highlight"))
		for i := range t.Columns {
			cell("td", i, row.cell(i))
		}
		p.WriteString("</tr>\n")
	}
	p.WriteString("</tbody></table></div>\n")
}

func (g Gallery) html(p *page) {
	if len(g) == 0 {
		return
	}
	p.WriteString("<div class=\"gallery\">\n")
	for _, f := range g {
		fmt.Fprintf(p, "<figure><figcaption><strong>%s</strong> %s<br>%s</figcaption>\n%s</figure>\n",
			escape(f.Title), escape(f.Source), escape(f.Caption), chart.Inline(f.Chart, f.Title))
	}
	p.WriteString("</div>\n")
}

func (cards Cards) html(p *page) {
	p.WriteString("<div class=\"cards\">\n")
	for _, c := range cards {
		fmt.Fprintf(p, "<article><h3>%s <small>%s</small></h3>\n", escape(c.Title), escape(c.Subtitle))
		if c.Figure != "" {
			fmt.Fprintf(p, "<p class=\"figure\"><b>%s</b> %s</p>\n", escape(c.Figure), escape(c.Legend))
		}
		p.blocks(c.Blocks)
		p.WriteString("</article>\n")
	}
	p.WriteString("</div>\n")
}

func (d Details) html(p *page) {
	fmt.Fprintf(p, "<details><summary>%s</summary>\n", escape(d.Summary))
	p.blocks(d.Blocks)
	p.WriteString("</details>\n")
}

func (t Text) html() string {
	return t.render(func(style Style, s string) string {
		format := [...]string{
			normal: "%s",
			Mono:   "<code>%s</code>",
			Strong: "<strong>%s</strong>",
			Good:   `<mark class="good">%s</mark>`,
			Bad:    `<mark class="bad">%s</mark>`,
			Unsure: `<mark>%s</mark>`,
		}[style]
		if s = escape(s); style == Mono {
			s = strings.ReplaceAll(s, "/", "/<wbr>") // A long name may break after a slash.
		}
		return fmt.Sprintf(format, s)
	})
}

func escape(s string) string { return html.EscapeString(Printable(s)) }

func classIf(condition bool, class string) string {
	if condition {
		return ` class="` + class + `"`
	}
	return ""
}
