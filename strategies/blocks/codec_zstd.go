package blocks

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is the largest that the zstd program writes.
const maxZstdWindow = 1 << 31

// zstdDecoders holds decoders that keep a second window spare, which saves moving the first along.
var zstdDecoders = sync.Pool{New: func() any { return newZstdDecoder(zstd.WithDecoderLowmem(false)) }}

// newZstdDecoder decodes in the caller's goroutine, which leaves nothing to close.
func newZstdDecoder(memory zstd.DOption) *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), memory) // The options are valid.
	return decoder
}

type zstdText struct{ decoder *zstd.Decoder }

func openZstd(packed *bufio.Reader, source Source) (io.Reader, func(), error) {
	if source.MaxWindow != 0 {
		decoder := newZstdDecoder(zstd.WithDecoderMaxWindow(uint64(min(max(source.MaxWindow, zstd.MinWindowSize), maxZstdWindow))))
		return zstdText{decoder}, decoder.Close, decoder.Reset(packed)
	}
	decoder := zstdDecoders.Get().(*zstd.Decoder)
	return zstdText{decoder}, func() { zstdDecoders.Put(decoder) }, decoder.Reset(packed)
}

func (z zstdText) Read(p []byte) (int, error) {
	n, err := z.decoder.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = fmt.Errorf("%w (%w)", ErrWindow, err)
	}
	return n, err
}
