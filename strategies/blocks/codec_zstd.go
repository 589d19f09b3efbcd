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

// zstdBlocksInFlight lets the stages of the decoder overlap, also on two cores. Two blocks are slower than one.
const zstdBlocksInFlight = 4

var (
	// inCallersGoroutine leaves nothing that must be closed.
	inCallersGoroutine = zstd.WithDecoderConcurrency(1)
	// spareWindow doubles the memory, and saves moving the window along.
	spareWindow = zstd.WithDecoderLowmem(false)
)

var zstdDecoders = sync.Pool{New: func() any {
	decoder, _ := zstd.NewReader(nil, inCallersGoroutine, spareWindow) // The options are valid.
	return decoder
}}

type zstdText struct{ decoder *zstd.Decoder }

func openZstd(packed *bufio.Reader, how decoding) (io.Reader, func(), error) {
	var options []zstd.DOption
	switch {
	case how.maxWindow != 0:
		options = append(options, inCallersGoroutine, zstd.WithDecoderMaxWindow(uint64(min(max(how.maxWindow, zstd.MinWindowSize), maxZstdWindow))))
	case how.large:
		options = append(options, spareWindow, zstd.WithDecoderConcurrency(zstdBlocksInFlight))
	default:
		decoder := zstdDecoders.Get().(*zstd.Decoder)
		return zstdText{decoder}, func() { zstdDecoders.Put(decoder) }, decoder.Reset(packed)
	}
	decoder, err := zstd.NewReader(packed, options...)
	return zstdText{decoder}, decoder.Close, err
}

func (z zstdText) Read(p []byte) (int, error) {
	n, err := z.decoder.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = fmt.Errorf("%w (%w)", ErrWindow, err)
	}
	return n, err
}
