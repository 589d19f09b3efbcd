// pack=stream: each part goes straight into the zip, uncompressed, since a workbook is a zip
// already. There is no temporary file and the first bytes leave at once, but a part that is
// ready early must wait for its turn.

package export

import (
	"archive/zip"
	"context"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

type streamPacker struct {
	archive *zip.Writer
	order   ordered.Sequence
}

type streamPart struct {
	open  func() (io.Writer, error)
	entry io.Writer
	turn  ordered.Turn
}

func newStreamPacker(w io.Writer, _ *spill.Dir) packer {
	archive := zip.NewWriter(w)
	// Some readers refuse a stored entry whose size comes after it. Deflate's plain blocks suit all.
	plain, _ := flate.NewWriter(nil, flate.NoCompression) // fails only on a bad level
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		plain.Reset(w)
		return plain, nil
	})
	return &streamPacker{archive: archive}
}

func (p *streamPacker) add(ctx context.Context, name string) (io.WriteCloser, error) {
	turn := p.order.Next()
	return &streamPart{turn: turn, open: func() (io.Writer, error) {
		if err := turn.Wait(ctx); err != nil {
			return nil, err
		}
		return addEntry(p.archive, name)
	}}, nil
}

func (p *streamPacker) finish(context.Context) error { return p.archive.Close() }

func (p *streamPacker) release() {}

func (p *streamPart) Write(data []byte) (n int, err error) {
	if p.entry == nil {
		if p.entry, err = p.open(); err != nil {
			return 0, err
		}
	}
	return p.entry.Write(data)
}

func (p *streamPart) Close() error {
	p.turn.Done()
	return nil
}
