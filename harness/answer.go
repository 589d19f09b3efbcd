package harness

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/harness/record"
)

// check compares a run's output with the right answer, or else with that of the first contender to finish.
func (r *caseRun) check(ctx context.Context, e *contender, output string) (record.Outcome, string) {
	c := e.dataset
	answer := readAnswer(c.Want, largestAnswer)
	if e.program.Answer != nil {
		answer = e.program.Answer
	} else if c.Answer != nil {
		answer = c.Answer
	}
	got, err := answer(ctx, output)
	switch {
	case err != nil:
		return record.Wrong, err.Error()
	case c.Want != nil && !bytes.Equal(got, c.Want):
		return record.Wrong, difference(got, c.Want)
	case c.Want != nil:
		return record.OK, ""
	}
	sum := digest(got)
	if c.reference == "" {
		c.reference, c.referenceSum, c.referenceText = e.Name, sum, got
		if e.Slice == nil {
			r.recorded.CheckedAgainst = e.Name
		}
	}
	switch {
	case sum == c.referenceSum:
		e.Answer = sum
		return record.OK, ""
	case c.referenceText == nil: // A resumed run has only the digest.
		return record.Wrong, "its output is not that of " + c.reference
	default:
		return record.Wrong, fmt.Sprintf("it differs from %s at %s", c.reference, difference(got, c.referenceText))
	}
}

// largestAnswer is the size above which an output is compared by its checksum, so as not to hold it in memory.
const largestAnswer = 256 << 20

// readAnswer returns the default [AnswerFunc]: a file's content, up to largest bytes, or else checksums.
// A right answer that is known raises that limit, since no checksum would equal it.
func readAnswer(want []byte, largest int) AnswerFunc {
	return func(ctx context.Context, output string) ([]byte, error) {
		info, err := os.Stat(output)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, errors.New("it wrote no output")
		case err != nil:
			return nil, err
		case info.Mode().IsRegular() && info.Size() <= int64(max(largest, len(want))):
			return os.ReadFile(output)
		default:
			return listChecksums(ctx, output)
		}
	}
}

func listChecksums(ctx context.Context, output string) (listing []byte, err error) {
	err = filepath.WalkDir(output, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return errors.Join(err, ctx.Err())
		}
		sum, sumErr := checksum(path)
		name, nameErr := filepath.Rel(output, path)
		listing = fmt.Appendf(listing, "%s %x\n", filepath.ToSlash(name), sum)
		return errors.Join(sumErr, nameErr, ctx.Err())
	})
	return listing, err
}

func checksum(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), errors.Join(err, file.Close())
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:16])
}

// difference describes the first line at which two unequal answers part.
func difference(got, want []byte) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	number := 1 + bytes.Count(got[:same], []byte("\n"))
	// A long line is shown from just before the difference.
	const before, shown = 30, 60
	start := max(bytes.LastIndexByte(got[:same], '\n')+1, same-before)
	show := func(text []byte) string {
		for line := range bytes.Lines(text[start:]) {
			return fmt.Sprintf("%q", line[:min(len(line), shown)])
		}
		return "the end"
	}
	return fmt.Sprintf("line %d: got %s, want %s", number, show(got), show(want))
}
