package doc

import (
	"fmt"
	"html"
	"io"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/bulkbench/bulkbench/harness/internal/chart"
)

type markdown struct {
	strings.Builder
	chartDir string
	charts   map[string][]byte
}

// Markdown renders the document as GitHub's Markdown, which links to its charts
// in chartDir, a relative path. It returns them by file name.
func (d Document) Markdown(chartDir string) (text []byte, charts map[string][]byte) {
	m := markdown{chartDir: chartDir, charts: map[string][]byte{}}
	m.WriteString(Generated + "\n\n")
	m.blocks([]Block{Heading{1, d.Title}, Paragraph(d.Subtitle)})
	m.blocks(d.Blocks)
	return []byte(strings.TrimSuffix(m.String(), "\n")), m.charts
}

// WriteMarkdown renders blocks that hold no figure as GitHub's Markdown.
func WriteMarkdown(w io.Writer, blocks ...Block) error {
	var m markdown
	m.blocks(blocks)
	_, err := io.WriteString(w, m.String())
	return err
}

func (m *markdown) blocks(blocks []Block) {
	for _, b := range blocks {
		b.markdown(m)
	}
}

func (h Heading) markdown(m *markdown) {
	fmt.Fprintf(m, "%s %s\n\n", strings.Repeat("#", h.Level), Plain(h.Text).markdown())
}

func (p Paragraph) markdown(m *markdown) { fmt.Fprintf(m, "%s\n\n", Text(p).markdown()) }
func (w Warning) markdown(m *markdown)   { fmt.Fprintf(m, "> **Warning:** %s\n\n", Text(w).markdown()) }
func (n Notes) markdown(m *markdown)     { List(n).markdown(m) }
func (l Link) markdown(m *markdown)      { fmt.Fprintf(m, "[%s](%s)\n\n", l.Label.markdown(), l.href()) }

func (f Finding) markdown(m *markdown) { Paragraph(Join(" ", f.Verdict, f.Evidence)).markdown(m) }

func (l List) markdown(m *markdown) {
	for _, item := range l {
		fmt.Fprintf(m, "- %s\n", item.markdown())
	}
	if len(l) > 0 {
		m.WriteString("\n")
	}
}

func (c Code) markdown(m *markdown) {
	fence := fenceFor(c.Source, "```")
	fmt.Fprintf(m, "%s%s\n%s\n%s\n\n", fence, c.Language, strings.Join(c.lines(), "\n"), fence)
}

func (t Table) markdown(m *markdown) {
	line := func(cell func(i int) string) {
		for i := range t.Columns {
			fmt.Fprintf(m, "| %s ", strings.ReplaceAll(cell(i), "|", `\|`))
		}
		m.WriteString("|\n")
	}
	line(func(i int) string { return Plain(t.Columns[i].Name).markdown() })
	line(func(i int) string {
		if t.Columns[i].Number {
			return "---:"
		}
		return "---"
	})
	for _, row := range t.Rows {
		line(func(i int) string { return row.cell(i).markdown() })
	}
	m.WriteString("\n")
}

func (g Gallery) markdown(m *markdown) {
	for _, f := range g {
		name := unique(Slug(f.Name), func(s string) bool { return m.charts[s+".svg"] != nil }) + ".svg"
		m.charts[name] = []byte(chart.File(f.Chart, f.Title, f.Source, f.Caption))
		fmt.Fprintf(m, "![%s](%s)\n\n", Plain(f.Title).markdown(), href(path.Join(m.chartDir, name)))
	}
}

func (cards Cards) markdown(m *markdown) {
	for _, card := range cards {
		Heading{3, Join(": ", Plain(card.Title), Plain(card.Subtitle)).Bare()}.markdown(m)
		m.blocks(card.Blocks)
	}
}

func (d Details) markdown(m *markdown) {
	fmt.Fprintf(m, "<details><summary>%s</summary>\n\n", html.EscapeString(Printable(d.Summary)))
	m.blocks(d.Blocks)
	m.WriteString("</details>\n\n")
}

func (t Text) markdown() string {
	return t.render(func(style Style, s string) string {
		if style == Mono {
			fence := fenceFor(s, "`")
			if len(fence) > 1 {
				s = " " + s + " "
			}
			return fence + s + fence
		}
		var escaped strings.Builder
		for _, r := range s {
			switch {
			case r == '<' || r == '>' || r == '&':
				escaped.WriteString(html.EscapeString(string(r)))
			case strings.ContainsRune("\\`*_[]#~$", r):
				escaped.WriteString(`\` + string(r))
			default:
				escaped.WriteRune(r)
			}
		}
		if style == normal || style == Unsure {
			return escaped.String()
		}
		return "**" + escaped.String() + "**"
	})
}

// fenceFor lengthens a run of backticks until code does not hold it.
func fenceFor(code, fence string) string {
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence
}

func (l Link) href() string {
	if l.Heading != "" {
		return "#" + Slug(l.Heading)
	}
	return href(l.Path)
}

// href escapes a relative path for use in a link.
func href(relative string) string {
	escaped := (&url.URL{Path: relative}).String()
	return strings.NewReplacer("(", "%28", ")", "%29").Replace(escaped)
}

// Slug reduces text to what is safe in a file name and an anchor.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	joined := strings.Join(words, "-")
	return joined[:min(len(joined), 80)]
}

// unique numbers a name if it is taken.
func unique(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}
