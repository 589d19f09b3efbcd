package blocks

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// compressedBuffer spares the decompressors a system call for every 4 KiB.
const compressedBuffer = 256 << 10

func (in *Input) decompress(ctx context.Context, maxWindow int64) error {
	head, err := in.Peek(ctx, zstd.HeaderMaxSize)
	if err != nil {
		return err
	}
	var plain io.Reader
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		plain, err = gzip.NewReader(bufio.NewReaderSize(in.rest(), compressedBuffer))
	case new(zstd.Header).Decode(head) == nil:
		// Decoding in the caller's goroutine leaves nothing to close.
		plain, err = zstd.NewReader(bufio.NewReaderSize(in.rest(), compressedBuffer),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(cmp.Or(maxWindow, zstd.MaxWindowSize))))
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("decompressing %s: %w", in.Name, err)
	}
	in.Filter(func(io.Reader) io.Reader { return plain })
	return nil
}

// CheckEncoding returns an error if [Open] would not know an encoding's name.
func CheckEncoding(name string) error {
	_, err := encodingNamed(name)
	return err
}

func encodingNamed(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("--encoding %q is not known; names look like gbk, windows-1252 or utf-16le", name)
	}
	return found, nil
}

func (in *Input) decode(ctx context.Context, name string) error {
	named, err := encodingNamed(name)
	if err != nil {
		return err
	}
	head, err := in.Peek(ctx, 3)
	switch {
	case err != nil:
		return err
	case string(head) == "\ufeff":
		in.Skip(len(head))
	case named != unicode.UTF8 || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")):
		in.Filter(func(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(named.NewDecoder())) })
		in.decoded = true
	}
	return nil
}

// ValidText reports whether text from this input was valid in its encoding.
// Decoders turn what they cannot read into U+FFFD, so after one that counts as invalid.
func (in *Input) ValidText(text []byte) bool {
	if in.decoded {
		return !bytes.ContainsRune(text, utf8.RuneError)
	}
	return utf8.Valid(text)
}
