package records

import (
	"bytes"
	"encoding/gob"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// storedSummary is a [Summary] as partial results hold it, so its fields keep their names.
type storedSummary struct {
	Rows, Blank, Bad, Malformed int64
	Titled                      bool
	FirstBad                    []storedBadRow
	Units                       []columnUnitSeen
	HasValue                    map[string]bool
}

type storedBadRow struct {
	Input, Column string
	Line          int64
	Cause         option.Message
}

// GobEncode saves the summary for another process. The causes of bad rows keep their text, but not their types.
func (s Summary) GobEncode() ([]byte, error) {
	stored := storedSummary{Rows: s.Rows, Blank: s.Blank, Bad: s.Bad, Malformed: s.Malformed, Titled: s.Titled, Units: s.units, HasValue: s.hasValue}
	for _, bad := range s.FirstBad {
		stored.FirstBad = append(stored.FirstBad, storedBadRow{bad.Input, bad.Column, bad.Line, option.Messagef("%w", bad.Err)})
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(stored)
	return data.Bytes(), err
}

// GobDecode restores what GobEncode saved.
func (s *Summary) GobDecode(data []byte) error {
	var stored storedSummary
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored)
	*s = Summary{Rows: stored.Rows, Blank: stored.Blank, Bad: stored.Bad, Malformed: stored.Malformed, Titled: stored.Titled, units: stored.Units, hasValue: stored.HasValue}
	for _, bad := range stored.FirstBad {
		s.FirstBad = append(s.FirstBad, &blocks.LineError{Input: bad.Input, Column: bad.Column, Line: bad.Line, Err: option.Errorf("%v", bad.Cause)})
	}
	return err
}
