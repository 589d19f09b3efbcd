package blocks

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// compressedBuffer spares the decoders a system call for every 4 KiB.
const compressedBuffer = 256 << 10

// A codec is a compression format.
type codec struct {
	extension string
	// signatures lists the ways in which a file may start.
	signatures []string
	// open returns the text in packed, and what to call once it is no longer read.
	open func(packed *bufio.Reader, how decoding) (text io.Reader, release func(), err error)
}

// decoding is what a codec may be told about one file.
type decoding struct {
	maxWindow int64
	inflater  *Inflater
	// large says that the file is worth goroutines of its own, and that its release is sure to be called.
	large bool
}

// largeFile is the size from which a file counts as large.
const largeFile = 4 << 20

var codecs = []codec{
	{".gz", []string{"\x1f\x8b"}, openGzip},
	{".zst", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, openZstd}, // pzstd starts with a frame to skip
	{".xz", []string{"\xfd7zXZ\x00"}, openXZ},
	{".bz2", bzip2Signatures(), func(packed *bufio.Reader, _ decoding) (io.Reader, func(), error) {
		return bzip2.NewReader(packed), func() {}, nil
	}},
}

// bzip2Signatures takes in the mark of the first block, or of the end, since "BZh" may start a text.
func bzip2Signatures() (signatures []string) {
	for _, level := range "123456789" {
		signatures = append(signatures, "BZh"+string(level)+"1AY&SY", "BZh"+string(level)+"\x17\x72\x45\x38\x50\x90")
	}
	return signatures
}

// IsCompressed reports whether a name ends in .gz, .zst, .xz or .bz2. [Open] goes by the content instead.
func IsCompressed(name string) bool { return len(trimCompression(name)) < len(name) }

func trimCompression(name string) string {
	for i := range codecs {
		if ext := codecs[i].extension; hasSuffixFold(name, ext) {
			return name[:len(name)-len(ext)]
		}
	}
	return name
}

// IsPacked reports whether a file that begins with head is compressed or in a
// known binary format, so that its bytes must not be taken for text.
func IsPacked(head []byte) bool {
	c, _ := codecOf("", head)
	return c != nil || binaryFormatOf(head) != nil
}

// codecOf returns the compression of a file that begins with head, or nil.
// It reports a file that stops within the signature, if its name or its bytes show that it is no text.
func codecOf(name string, head []byte) (_ *codec, cutOff bool) {
	for i := range codecs {
		c := &codecs[i]
		for _, signature := range c.signatures {
			if hasPrefix(head, signature) {
				return c, false
			}
			if len(head) < len(signature) && strings.HasPrefix(signature, string(head)) && (hasSuffixFold(name, c.extension) || !utf8.Valid(head)) {
				return c, true
			}
		}
	}
	return nil, false
}

var packedBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, compressedBuffer) }}

func (c *codec) decode(packed io.Reader, how decoding) (text io.Reader, release func(), err error) {
	buffered := packedBuffers.Get().(*bufio.Reader)
	buffered.Reset(packed)
	text, releaseDecoder, err := c.open(buffered, how)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return text, func() {
		releaseDecoder()
		buffered.Reset(nil)
		packedBuffers.Put(buffered)
	}, err
}

// maxLayers allows for a compressed file that a server or a log rotation compressed again.
const maxLayers = 3

// decompress undoes compression, and refuses what is not text.
func (in *Input) decompress(ctx context.Context, source Source) error {
	for name, layer := in.Name, 0; ; name, layer = "", layer+1 {
		head, err := in.Peek(ctx, signatureSize)
		if err != nil {
			return err
		}
		c, cutOff := codecOf(name, head)
		switch {
		case c == nil:
			return refuseBinary(in.Name, head)
		case cutOff:
			return in.readError(io.ErrUnexpectedEOF)
		case layer == maxLayers:
			return fmt.Errorf("%s is compressed more than %d times over; decompress it first", in.Name, maxLayers)
		}
		in.compressed = true
		var release func()
		in.Filter(func(packed io.Reader) (text io.Reader) {
			text, release, err = c.decode(packed, decoding{source.MaxWindow, source.Inflate, !in.mayBlock && in.size >= largeFile})
			return text
		})
		if err != nil {
			return in.readError(err)
		}
		if !in.mayBlock { // Otherwise a read that was left behind may still be using the decoder.
			in.closers = append(in.closers, release)
		}
	}
}

// damageLookAhead bounds the wait for an error about a row, since a checksum may lie gigabytes further on.
const damageLookAhead = 64 << 20

// blameDamage reads on after an error about a row, since damage garbles the text before any checksum shows it.
func (in *Input) blameDamage(ctx context.Context, err error) error {
	if _, aboutRow := errors.AsType[*LineError](err); !aboutRow || !in.compressed || in.mayBlock {
		return err
	}
	if _, damage := io.CopyN(io.Discard, cancellableText{ctx, in}, damageLookAhead); errors.Is(damage, ErrDamaged) {
		return damage
	}
	return err
}

// errNotSmallText leaves a file to [Open], which reads it or says why not.
var errNotSmallText = errors.New("the bytes are not a small compressed text")

// Decompress appends the text of a small compressed file, and leaves [Padding] and one more byte of capacity
// behind it. It fails if the text has limit bytes or more. After any failure, [Open] gives the better answer.
// A nil inflater is the fastest.
func Decompress(dst, packed []byte, limit int, inflater *Inflater) ([]byte, error) {
	c, _ := codecOf("", packed)
	if c == nil {
		return dst, errNotSmallText
	}
	text, release, err := c.decode(bytes.NewReader(packed), decoding{inflater: inflater})
	if err != nil {
		return dst, err
	}
	defer release()
	start := len(dst)
	for err == nil && len(dst)-start < limit {
		const step = 64 << 10
		var n int
		dst = slices.Grow(dst, step+1+Padding)
		n, err = text.Read(dst[len(dst):][:step])
		dst = dst[:len(dst)+n]
	}
	switch {
	case len(dst)-start >= limit || IsPacked(dst[start:]):
		return dst[:start], errNotSmallText
	case !errors.Is(err, io.EOF):
		return dst[:start], err
	}
	return dst, nil
}
