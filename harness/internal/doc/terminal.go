package doc

import (
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Width is the number of terminal columns that prose fits in, and tables where they can.
// Code can be pasted: only a command is wrapped, before a flag and as a shell would have it.
const Width = 100

const gutter = "  "

type terminal struct {
	strings.Builder
	err error
}

// WriteText renders blocks for a terminal.
func WriteText(w io.Writer, blocks ...Block) error {
	var t terminal
	t.blocks(blocks)
	if t.err != nil {
		return t.err
	}
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) blocks(blocks []Block) {
	for _, b := range blocks {
		b.terminal(t)
	}
}

// prose wraps text, with lead before its first line and the others indented to match.
func (t *terminal) prose(lead string, text Text) {
	for _, line := range wrap(text.Bare(), Width-len(lead)) {
		t.WriteString(lead + line + "\n")
		lead = strings.Repeat(" ", len(lead))
	}
}

func (t *terminal) paragraphs(lead string, texts ...Text) {
	for _, text := range texts {
		t.prose(lead, text)
	}
	if len(texts) > 0 {
		t.WriteString("\n")
	}
}

func (h Heading) terminal(t *terminal) {
	t.prose("", Plain(h.Text))
	if h.Level == 2 {
		t.WriteString(strings.Repeat("=", min(Width, twwidth.Width(h.Text))) + "\n")
	}
	t.WriteString("\n")
}

func (p Paragraph) terminal(t *terminal) { t.paragraphs("", Text(p)) }
func (l List) terminal(t *terminal)      { t.paragraphs("- ", l...) }
func (n Notes) terminal(t *terminal)     { t.paragraphs(gutter, n...) }
func (w Warning) terminal(t *terminal)   { t.paragraphs("Warning: ", Text(w)) }
func (d Details) terminal(t *terminal)   { t.blocks(d.Blocks) }
func (Link) terminal(*terminal)          {}
func (Gallery) terminal(*terminal)       {}

func (f Finding) terminal(t *terminal) {
	t.prose("- ", f.Verdict)
	t.prose(gutter+gutter, f.Evidence)
}

func (c Code) terminal(t *terminal) {
	const indent = "    "
	for _, line := range c.lines() {
		line = indent + line
		for c.Language == "sh" && len(line) > Width {
			flag := strings.LastIndex(line[:Width-1], " --")
			if flag < 2*len(indent) {
				break
			}
			t.WriteString(line[:flag] + " \\\n")
			line = indent + indent + line[flag+1:]
		}
		t.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	t.WriteString("\n")
}

// lines returns the source with no control character but its indenting tabs.
func (c Code) lines() []string {
	lines := strings.Split(strings.TrimRight(c.Source, "\n"), "\n")
	for i, line := range lines {
		code := strings.TrimLeft(line, "\t")
		lines[i] = line[:len(line)-len(code)] + Printable(code)
	}
	return lines
}

func (cards Cards) terminal(t *terminal) {
	for _, card := range cards {
		t.prose("", Join(": ", Plain(card.Title), Plain(card.Subtitle)))
		t.blocks(card.Blocks)
		if !strings.HasSuffix(t.String(), "\n\n") {
			t.WriteString("\n")
		}
	}
}

func (table Table) terminal(t *terminal) {
	grid := [][]string{nil}
	var align tw.Alignment
	for _, c := range table.Columns {
		grid[0] = append(grid[0], Printable(c.Name))
		align = append(align, tw.AlignLeft)
		if c.Number {
			align[len(align)-1] = tw.AlignRight
		}
	}
	for _, row := range table.Rows {
		cells := make([]string, len(table.Columns))
		for i, cell := range row.Cells {
			cells[i] = cell.Bare()
		}
		grid = append(grid, cells)
	}
	fit(grid, table.Columns)

	var out strings.Builder
	writer := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbols(tw.StyleASCII),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithAlignment(align),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
	)
	writer.Header(grid[0])
	if err := writer.Bulk(grid[1:]); err != nil {
		t.err = err
	} else if err := writer.Render(); err != nil {
		t.err = err
	}
	// A space on either side of each cell makes the gutters. The outer ones go.
	for line := range strings.Lines(out.String()) {
		line = strings.TrimSuffix(strings.TrimPrefix(line, " "), "--\n")
		t.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	t.WriteString("\n")
}

// fit narrows the widest columns of words until the grid fits the terminal, and wraps their cells.
// It breaks no word of a sensible length, so that a name can be pasted.
func fit(grid [][]string, columns []Column) {
	const narrowest, longestWord = 24, 72
	widths, least := make([]int, len(columns)), make([]int, len(columns))
	excess := len(gutter)*(len(columns)-1) - Width
	for i, c := range columns {
		for _, row := range grid {
			widths[i] = max(widths[i], twwidth.Width(row[i]))
			for word := range strings.FieldsSeq(row[i]) {
				least[i] = max(least[i], narrowest, min(twwidth.Width(word), longestWord))
			}
		}
		if excess += widths[i]; c.Number {
			least[i] = widths[i]
		}
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, width := range widths {
			if width > least[i] && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	for _, row := range grid {
		for i, cell := range row {
			row[i] = strings.Join(wrap(cell, widths[i]), "\n")
		}
	}
}

// wrap breaks s into lines no wider than width: at a space, failing that after a slash, failing that anywhere.
func wrap(s string, width int) []string {
	var lines []string
	for {
		end, used := 0, 0
		for i, r := range s {
			if used += twwidth.Width(string(r)); used > width {
				end = i
				break
			}
		}
		if end == 0 {
			return append(lines, s)
		}
		if space := strings.LastIndexByte(s[:end+1], ' '); space > 0 {
			end = space
		} else if slash := strings.LastIndexByte(s[:end], '/'); slash > 0 {
			end = slash + 1
		}
		lines = append(lines, s[:end])
		s = strings.TrimLeft(s[end:], " ")
	}
}
