package records

import (
	"cmp"
	"errors"
	"fmt"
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

	// badFiles holds the index of the file of each in FirstBad.
	badFiles []int
}

// Reject accounts for a bad row that has been counted in Rows, for a task that reads lines by itself.
// It returns the error that ends the run, or nil if the format skips the row.
func (s *Summary) Reject(format Format, bad *blocks.LineError) error {
	if !format.skips(bad) {
		return withSkipBadHint(bad)
	}
	s.Append(Summary{Bad: 1, FirstBad: []*blocks.LineError{bad}})
	return nil
}

func (f *Format) skips(bad error) bool { return f.SkipBad && !errors.Is(bad, ErrAmbiguous) }

// Check returns [ErrAllSkipped] if there were rows, and all were bad.
func (s Summary) Check() error {
	if s.Bad == 0 || s.Bad < s.Rows+s.Malformed {
		return nil
	}
	return fmt.Errorf("%w, so none is left; the first: %w", ErrAllSkipped, s.FirstBad[0])
}

// Notices tells of the bad rows that were skipped.
func (s Summary) Notices() []option.Message {
	if s.Bad == 0 {
		return nil
	}
	notices := []option.Message{option.Messagef("bad rows skipped: %d, starting with", s.Bad)}
	for _, bad := range s.FirstBad {
		notices = append(notices, option.Messagef("  %w", bad))
	}
	return notices
}

// Append adds the summary of a later input.
func (s *Summary) Append(later Summary) {
	s.addCounts(later)
	s.FirstBad = append(s.FirstBad, later.FirstBad[:min(len(later.FirstBad), badExamples-len(s.FirstBad))]...)
}

func (s *Summary) addCounts(other Summary) {
	s.Rows, s.Blank, s.Bad, s.Malformed = s.Rows+other.Rows, s.Blank+other.Blank, s.Bad+other.Bad, s.Malformed+other.Malformed
}

// add adds a summary of other rows from the same table, which may lie before its own.
func (s *Summary) add(other Summary) {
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
