package shard

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// lookAhead is how much text is searched for a sign that a line starts inside quotes.
const lookAhead = 256 << 10

// recordStart guesses where the first record at or after offset starts, in a file of that size. A wrong
// guess costs only time: the shard before then ends inside quotes, and combining reads the two as one.
func recordStart(ctx context.Context, source blocks.Source, offset, size int64) (int64, error) {
	file, err := source.OpenAt(ctx)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	offset-- // A line starts at offset if the byte before ends one.
	text := make([]byte, min(lookAhead, size-offset))
	if _, err := io.ReadFull(io.NewSectionReader(file, offset, size-offset), text); err != nil {
		return 0, err
	}
	line := bytes.IndexByte(text, '\n') + 1
	if line == 0 {
		return offset + 1, nil // The range itself finds the end of so long a line.
	}
	if startsInQuotes(text[line:]) {
		line += endOfQuotedRecord(text[line:])
	}
	return offset + int64(line), nil
}

// startsInQuotes looks for the first quote that can only open a field, or only close one, and counts back from it.
func startsInQuotes(text []byte) bool {
	partsFields := func(c byte) bool { return strings.IndexByte(",;\t|\r\n", c) >= 0 }
	odd := false // whether the quotes before this run of them are
	for i := 0; i < len(text); {
		skipped := bytes.IndexByte(text[i:], '"')
		if skipped < 0 {
			break
		}
		start := i + skipped
		i = len(text) - len(bytes.TrimLeft(text[start:], `"`))
		if (i-start)%2 == 0 || i == len(text) {
			continue // Pairs stand for a quote, or for an empty field.
		}
		if opens, closes := start == 0 || partsFields(text[start-1]), partsFields(text[i]); opens != closes {
			return closes != odd
		}
		odd = !odd
	}
	return false
}

// endOfQuotedRecord returns the end of a record of which text starts inside quotes, or zero if that is not in sight.
func endOfQuotedRecord(text []byte) int {
	quoted := true
	for i, c := range text {
		if c == '"' {
			quoted = !quoted
		} else if c == '\n' && !quoted {
			return i + 1
		}
	}
	return 0
}
