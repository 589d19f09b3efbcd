package chart

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Flame is a flame graph, with its root at the top. It counts the samples of each
// call stack, written from the root as in "main;run;parse".
type Flame map[string]int64

// frame is a function as reached by one path of calls.
type frame struct {
	samples int64
	callees map[string]*frame
}

func (c Flame) draw(d *drawing) {
	root := &frame{callees: map[string]*frame{}}
	for stack, samples := range c {
		root.samples += samples
		at := root
		for name := range strings.SplitSeq(stack, ";") {
			if at.callees[name] == nil {
				at.callees[name] = &frame{callees: map[string]*frame{}}
			}
			at = at.callees[name]
			at.samples += samples
		}
	}
	d.callees(root, 0, 0, float64(max(root.samples, 1)))
}

// callees draws a frame's callees side by side, from x percent across and y pixels down.
func (d *drawing) callees(caller *frame, x, y, total float64) {
	const rowHeight, narrowest = 17, 0.5
	for _, name := range slices.Sorted(maps.Keys(caller.callees)) {
		f := caller.callees[name]
		width := 100 * float64(f.samples) / total
		if width < narrowest {
			continue
		}
		tone := Ours
		if strings.HasPrefix(name, "runtime.") {
			tone = Limit
		}
		fmt.Fprintf(&d.body, "<rect x=\"%.2f%%\" y=\"%.0f\" width=\"%.2f%%\" height=\"%d\" class=\"mark frame\"%s><title>%s: %.1f%%</title></rect>\n",
			x, y, width, rowHeight, tone.attribute(), escape(name), width)
		if label := frameLabel(name, d.width*width/100-6); label != "" {
			d.text(x, y+12, 3, "small", label)
		}
		d.height = max(d.height, y+rowHeight)
		d.callees(f, x, y+rowHeight, total)
		x += width
	}
}

// frameLabel fits a name into a width in pixels: whole, without its package, cut short, or not at all. The tooltip has it all.
func frameLabel(name string, width float64) string {
	width /= scaleOf("small")
	if _, bare, found := strings.Cut(name, "."); found && textWidth(name) > width {
		name = bare
	}
	switch {
	case textWidth(name) <= width:
		return name
	case width < textWidth("abcd…"):
		return ""
	default:
		return wrap(name, width-textWidth("…"))[0] + "…"
	}
}
