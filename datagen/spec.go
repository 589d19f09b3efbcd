// Package datagen makes seeded benchmark inputs, each with its right answer.
//
// A [Spec] is a plain struct of settings. The same settings give the same bytes
// on any number of cores. Its answers come from the values that the generator
// chose, not from parsing what it wrote, so they share no code with the strategies.
// A [Cache] keeps fixtures between runs.
package datagen

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Spec describes a fixture. Each is also a [File] or a [Tree].
// Its type and exported fields, as JSON, identify it in the cache.
type Spec interface {
	Info() Info
}

// Info is what is known of a fixture before it is made.
type Info struct {
	// Name is the name of the file or folder, such as "market.csv".
	Name string
	// Version goes up whenever the same settings come to give other bytes or answers.
	Version int
	// Bytes is about how much disk it takes to make, answers included.
	Bytes int64
}

// File is a fixture of one file.
type File interface {
	Spec
	// WriteFile writes the data and saves the answers. It returns the number of rows.
	WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error)
}

// Tree is a fixture that is a folder.
type Tree interface {
	Spec
	// WriteTree fills the empty folder dir and saves the answers. It returns the number of rows.
	WriteTree(ctx context.Context, dir string, answers Answers) (int64, error)
}

// Answers is the folder that holds a fixture's right answers, a file each.
// It is empty when nobody wants them.
type Answers string

// Wanted reports whether the answers are worth working out.
func (a Answers) Wanted() bool { return a != "" }

// Path locates one answer.
func (a Answers) Path(name string) string { return filepath.Join(string(a), name) }

// Save stores what write writes, if answers are wanted. The writer remembers
// its first error, so write need not check each call.
func (a Answers) Save(name string, write func(w *bufio.Writer) error) error {
	if !a.Wanted() {
		return nil
	}
	return saveFile(a.Path(name), func(f io.Writer) error {
		w := bufio.NewWriterSize(f, 1<<16)
		if err := write(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

// Size ends a fixture at the first limit that it reaches. A zero field is no limit.
type Size struct {
	// Bytes ends it with the row that reaches this many bytes.
	Bytes int64
	Rows  int64
}

// Estimate is about how many bytes that makes, given the length of an average row.
func (s Size) Estimate(rowBytes int64) int64 {
	if s.Rows > 0 && (s.Bytes == 0 || s.Rows < s.Bytes/rowBytes) {
		return min(s.Rows, (1<<62)/rowBytes) * rowBytes
	}
	return s.Bytes
}

// saveFile creates, fills and syncs a file.
func saveFile(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = write(f); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}
