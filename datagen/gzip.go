package datagen

import (
	"context"
	"io"

	"github.com/klauspost/compress/gzip"
)

// Gzip is another fixture, compressed as one gzip stream. The answers are the same.
type Gzip struct{ Plain File }

// Info implements [Spec].
func (g Gzip) Info() Info {
	info := g.Plain.Info()
	info.Name += ".gz"
	return info
}

// WriteFile implements [File].
func (g Gzip) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	packed := gzip.NewWriter(w)
	rows, err := g.Plain.WriteFile(ctx, packed, answers)
	if err != nil {
		return 0, err
	}
	return rows, packed.Close()
}
