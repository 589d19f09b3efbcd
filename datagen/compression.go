package datagen

import (
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Compression names a way to compress a fixture.
type Compression string

// The compressions. Each writes one stream, at its library's default level.
const (
	Uncompressed Compression = ""
	Gzip         Compression = "gzip"
	Zstd         Compression = "zstd"
)

// Of returns another fixture, compressed. The answers are the same.
func (c Compression) Of(plain File) File {
	if c == Uncompressed {
		return plain
	}
	return compressed{c, plain}
}

type compressed struct {
	Compression Compression
	Plain       File
}

func (c compressed) Info() Info {
	info := c.Plain.Info()
	info.Name += map[Compression]string{Gzip: ".gz", Zstd: ".zst"}[c.Compression]
	return info
}

func (c compressed) WriteFile(ctx context.Context, w io.Writer, answers Answers) (rows int64, err error) {
	var stream io.WriteCloser
	if c.Compression == Gzip {
		stream = gzip.NewWriter(w)
	} else if stream, err = zstd.NewWriter(w); err != nil {
		return 0, err
	}
	rows, err = c.Plain.WriteFile(ctx, stream, answers)
	return rows, errors.Join(err, stream.Close())
}
