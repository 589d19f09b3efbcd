package records

import (
	"errors"
	"fmt"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// MaxColumns is the number of fields in the widest row.
const MaxColumns = 16384

// Format overrides what [Open] would work out from the file. The zero value overrides nothing.
type Format struct {
	// NoHeader says that the first row is data. Header says that it names the
	// columns even though it looks like data.
	NoHeader, Header bool
	// Delimiter is the ASCII character between fields.
	Delimiter byte
	// Decimal is the decimal mark of numbers, '.' or ','. The other may then group thousands.
	Decimal byte
	// Skip is the number of lines to pass over at the start.
	Skip int
	// Encoding names the text's encoding, if that is not UTF-8 and no byte order mark tells.
	Encoding string
	// SkipBad passes over bad rows instead of stopping at the first.
	SkipBad bool
}

// Validate reports settings that no file could meet.
func (f Format) Validate() error {
	switch {
	case f.NoHeader && f.Header:
		return errors.New("--header and --no-header contradict each other")
	case f.Delimiter == '"' || f.Delimiter == '\r' || f.Delimiter == '\n' || f.Delimiter >= 0x80:
		return fmt.Errorf("--delimiter %q cannot part fields; use an ASCII character other than a quote or line end", f.Delimiter)
	case f.Decimal != 0 && f.Decimal != '.' && f.Decimal != ',':
		return fmt.Errorf("--decimal is '.' or ',', not %q", f.Decimal)
	case f.Skip < 0:
		return errors.New("--skip cannot be negative")
	}
	return blocks.CheckEncoding(f.Encoding)
}
