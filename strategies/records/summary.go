package records

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// badExamples is how many bad rows a summary describes.
const badExamples = 5

// Summary counts what a scan met.
type Summary struct {
	// Rows counts the rows that were in batches, rejected or not.
	Rows int64
	// Blank counts the rows that were left out because they were empty and of another width.
	Blank int64
	// Bad counts the rows that were malformed or rejected. FirstBad describes the first few.
	Bad      int64
	FirstBad []*blocks.LineError
	// Malformed counts those of the bad rows that were in no batch.
	Malformed int64
	// Titled says that lines above a header were taken for a title.
	Titled bool

	units []columnUnitSeen
	// hasValue says, for each key that was looked for in JSON lines, whether any line had a value for it.
	hasValue map[string]bool
	// badFiles holds the index of the file of each in FirstBad.
	badFiles []int
}

// A columnUnitSeen is the unit that some rows gave a wanted column.
type columnUnitSeen struct {
	Index      int
	Name, Unit string
}

// Reject accounts for a bad row that has been counted in Rows, for a task that reads lines by itself.
// It returns the error that ends the run, or nil if the format skips the row.
func (s *Summary) Reject(format Format, bad *blocks.LineError) error {
	if !format.skips(bad) {
		return withSkipBadHint(bad)
	}
	s.Add(Summary{Bad: 1, FirstBad: []*blocks.LineError{bad}})
	return nil
}

func (f *Format) skips(bad error) bool { return f.SkipBad && !errors.Is(bad, ErrAmbiguous) }

// Check judges the whole input. It returns [ErrAllSkipped] if there were rows and all were
// bad, and an error if the summaries that were added up gave one column two units.
func (s Summary) Check() error {
	for i, seen := range s.units {
		if other := slices.IndexFunc(s.units[:i], func(u columnUnitSeen) bool { return u.Index == seen.Index }); other >= 0 {
			return option.Errorf("column %s: a value %w", seen.Name, twoUnits(seen.Unit, s.units[other].Unit))
		}
	}
	if s.Bad == 0 || s.Bad < s.Rows+s.Malformed {
		return nil
	}
	return fmt.Errorf("%w, so none is left; the first: %w", ErrAllSkipped, s.FirstBad[0])
}

// Notices tells of titles, of keys that no line has, and of the bad rows that were skipped.
func (s Summary) Notices() (notices []option.Message) {
	if s.Titled {
		notices = append(notices, option.Messagef("lines above a header were taken for a title and left out; %v takes the first line as the header", headerOption))
	}
	for _, key := range slices.Sorted(maps.Keys(s.hasValue)) {
		if !s.hasValue[key] {
			notices = append(notices, option.Messagef("no line has a value for the key %q; case matters, and nested keys are written as in request.path", key))
		}
	}
	if s.Bad > 0 {
		notices = append(notices, option.Messagef("bad rows skipped: %d, starting with", s.Bad))
	}
	for _, bad := range s.FirstBad {
		notices = append(notices, option.Messagef("  %w", bad))
	}
	return notices
}

// Renumber passes the line of each bad row through line, for a scan that did not know its true lines.
func (s *Summary) Renumber(line func(int64) int64) {
	s.FirstBad = slices.Clone(s.FirstBad)
	for i := 0; line != nil && i < len(s.FirstBad); i++ {
		bad := *s.FirstBad[i]
		bad.Line = line(bad.Line)
		s.FirstBad[i] = &bad
	}
}

// Add adds the summary of later rows.
func (s *Summary) Add(later Summary) {
	s.addCounts(later)
	for _, seen := range later.units {
		if !slices.Contains(s.units, seen) {
			s.units = append(s.units, seen)
		}
	}
	s.FirstBad = append(s.FirstBad, later.FirstBad[:min(len(later.FirstBad), badExamples-len(s.FirstBad))]...)
}

func (s *Summary) addCounts(other Summary) {
	s.Rows, s.Blank, s.Bad, s.Malformed = s.Rows+other.Rows, s.Blank+other.Blank, s.Bad+other.Bad, s.Malformed+other.Malformed
	s.Titled = s.Titled || other.Titled
	for key, found := range other.hasValue {
		s.noteKey(key, found)
	}
}

func (s *Summary) noteKey(key string, hasValue bool) {
	if s.hasValue == nil {
		s.hasValue = map[string]bool{}
	}
	s.hasValue[key] = s.hasValue[key] || hasValue
}

// interleave adds a summary of other rows from the same table, which may lie before its own.
func (s *Summary) interleave(other Summary) {
	s.addCounts(other)
	for i, bad := range other.FirstBad {
		s.addExample(other.badFiles[i], bad)
	}
}

func (s *Summary) addExample(file int, bad *blocks.LineError) {
	at := len(s.FirstBad)
	for at > 0 && cmp.Or(cmp.Compare(file, s.badFiles[at-1]), cmp.Compare(bad.Line, s.FirstBad[at-1].Line)) < 0 {
		at--
	}
	kept := min(len(s.FirstBad)+1, badExamples)
	s.FirstBad, s.badFiles = slices.Insert(s.FirstBad, at, bad)[:kept], slices.Insert(s.badFiles, at, file)[:kept]
}
