package blocks

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/strategies/option"
)

var (
	// ErrShrank reports a file that lost bytes while it was being read.
	ErrShrank = errors.New("the file shrank while it was being read; run again once nothing is changing it")
	// ErrTooLong reports a record past the limit on length.
	ErrTooLong = errors.New("the record is longer than the limit")
	// ErrOpenQuote reports input that ends inside a quoted field.
	ErrOpenQuote = errors.New("a quote opens in this record and never closes; close it, or remove it")
	// ErrRangeInQuotes reports a [Source.Range] that ends inside a quoted field.
	ErrRangeInQuotes = errors.New("the byte range ends inside a quoted field; read it and the next range as one")
	// ErrMappedRead reports a fault in a mapped file.
	ErrMappedRead = errors.New("the file could not be read where it is mapped: the disk failed, or the file shrank")
	// ErrNoInput reports a source that stands for no file.
	ErrNoInput = errors.New("no input files")
	// ErrBinary reports a file in a known binary format, such as tar or xlsx.
	ErrBinary = errors.New("not text")
	// ErrDamaged reports compressed input that does not decode, or fails its checksum.
	ErrDamaged = errors.New("is damaged")
	// ErrWindow reports compressed input that needs more memory than [Source.MaxWindow].
	ErrWindow = errors.New("decompressing it needs more memory than is allowed")
	// ErrEncoding reports bytes that are not text in the input's encoding.
	ErrEncoding = option.Errorf("the text is not valid in the encoding it was read with; name the file's own with %v, such as gbk or windows-1252", option.Name("Encoding"))
)

// TooLong returns [ErrTooLong] for a limit in bytes, with the likely causes.
func TooLong(limit int) error {
	return fmt.Errorf("%w of %s; look for a quote that never closes, or for missing line ends", ErrTooLong, humanize.IBytes(uint64(limit)))
}

// LineError is a fault at a place in an input.
type LineError struct {
	Input string
	// Line counts from 1. It is the line on which the record starts.
	Line int64
	// Column describes the column at fault, if one is.
	Column string
	Err    error
}

func (e *LineError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%s: line %d: %v", e.Input, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: line %d, column %s: %v", e.Input, e.Line, e.Column, e.Err)
}

func (e *LineError) Unwrap() error { return e.Err }
