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
)

// largestAnswer is the size above which an output is compared by its checksum, so as not to hold it in memory.
const largestAnswer = 256 << 20

// readAnswer is the default [AnswerFunc].
func readAnswer(ctx context.Context, output string) ([]byte, error) {
	info, err := os.Stat(output)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("it wrote no output")
	case err != nil:
		return nil, err
	case info.Mode().IsRegular() && info.Size() <= largestAnswer:
		return os.ReadFile(output)
	}
	var listing []byte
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
