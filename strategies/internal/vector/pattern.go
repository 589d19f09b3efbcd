package vector

// A Pattern says which separators of each row are wanted.
//
// Rows of one width make the separators periodic. So for each position in that
// period, a word can say which of the next 64 separators are wanted and which must
// be line ends, and one bit deposit spreads that word over a mask of separators.
type Pattern struct {
	phases        []phase
	width, wanted int
}

type phase = struct{ wanted, lineEnds uint64 }

// NewPattern returns the pattern for rows of len(wanted) fields, in which
// wanted[i] asks for the separator that ends field i.
func NewPattern(wanted []bool) Pattern {
	p := Pattern{width: len(wanted)}
	for _, w := range wanted {
		if w {
			p.wanted++
		}
	}
	// With a period of Width or more, one subtraction wraps any step.
	p.phases = make([]phase, (Width+p.width-1)/p.width*p.width)
	var ahead phase
	for i := len(p.phases) + Width - 1; i >= 0; i-- {
		ahead = phase{ahead.wanted << 1, ahead.lineEnds << 1}
		if wanted[i%p.width] {
			ahead.wanted |= 1
		}
		if i%p.width == p.width-1 {
			ahead.lineEnds |= 1
		}
		if i < len(p.phases) {
			p.phases[i] = ahead
		}
	}
	return p
}

// Room returns how many offsets [Kernels.Pick] may write for so many masks,
// counting those that it writes ahead without looking.
func (p Pattern) Room(masks int) int { return (masks*Width/p.width+1)*p.wanted + Width }
