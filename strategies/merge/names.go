package merge

import (
	"slices"
	"strings"
)

// A nameList keeps many file names in one string. That takes half the memory
// of a string each, and leaves the garbage collector no pointers to follow.
type nameList struct {
	text   strings.Builder
	bounds []nameBounds
}

type nameBounds struct{ start, end uint32 }

func (n *nameList) len() int        { return len(n.bounds) }
func (n *nameList) at(i int) string { return n.within(n.bounds[i]) }

func (n *nameList) within(b nameBounds) string { return n.text.String()[b.start:b.end] }

func (n *nameList) add(name string) {
	start := n.text.Len()
	n.text.WriteString(name)
	n.bounds = append(n.bounds, nameBounds{uint32(start), uint32(n.text.Len())})
}

func (n *nameList) sort() {
	slices.SortFunc(n.bounds, func(a, b nameBounds) int { return compareNatural(n.within(a), n.within(b)) })
}

func (n *nameList) deleteFunc(del func(name string) bool) {
	n.bounds = slices.DeleteFunc(n.bounds, func(b nameBounds) bool { return del(n.within(b)) })
}
