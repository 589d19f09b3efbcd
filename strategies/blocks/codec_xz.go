package blocks

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// maxDictionary is the largest that the xz program writes.
const maxDictionary = 1536 << 20

func openXZ(packed *bufio.Reader, how decoding) (io.Reader, func(), error) {
	head, _ := packed.Peek(64) // The decoder reports a short file.
	if xzDictionary(head) > cmp.Or(how.maxWindow, maxDictionary) {
		return nil, nil, ErrWindow
	}
	end := &lastBytes{r: packed}
	text, err := xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(bufio.NewReader(end))
	return xzText{text, end}, func() {}, err
}

// xzDictionary returns the size of the first block's dictionary, which the decoder allocates unasked, or zero.
func xzDictionary(head []byte) int64 {
	const flagsAt, hasPackedSize, hasTextSize, lzma2Filter = 13, 0x40, 0x80, "\x21\x01"
	if len(head) <= flagsAt {
		return 0
	}
	rest := head[flagsAt+1:]
	for _, flag := range []byte{hasPackedSize, hasTextSize} {
		if _, n := binary.Uvarint(rest); head[flagsAt]&flag != 0 {
			rest = rest[max(n, 0):]
		}
	}
	rest, found := bytes.CutPrefix(rest, []byte(lzma2Filter))
	if !found || len(rest) == 0 {
		return 0
	}
	size, _ := lzma.DecodeDictCap(rest[0]) // The decoder reports a bad one.
	return size
}

// xzText checks for the stream's footer, because the decoder takes a cut between blocks for the end.
type xzText struct {
	decoder io.Reader
	end     *lastBytes
}

func (x xzText) Read(p []byte) (int, error) {
	n, err := x.decoder.Read(p)
	if errors.Is(err, io.EOF) && string(x.end.last[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// lastBytes remembers the last two bytes read that are not padding.
type lastBytes struct {
	r    io.Reader
	last [2]byte
}

func (l *lastBytes) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	text := bytes.TrimRight(p[:n], "\x00")
	for _, c := range text[max(len(text)-2, 0):] {
		l.last = [2]byte{l.last[1], c}
	}
	return n, err
}
