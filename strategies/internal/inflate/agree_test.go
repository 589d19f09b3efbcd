package inflate

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"testing"
)

// The tests' buffers are small, so that their ends are met often.
var guardedInput, guardedOutput = guarded(64 << 10), guarded(64 << 10)

func loops() map[string]fastLoop {
	all := map[string]fastLoop{"portable": loopPortable}
	if loop := assemblyLoop(); loop != nil {
		all["assembly"] = loop
	}
	return all
}

// reused carries whatever one stream leaves behind into the next.
var reused Reader

// guardedReader returns a reader whose input, once inputSize bytes are read, and output end at guard pages.
func guardedReader(source io.Reader, inputSize int, loop fastLoop) *Reader {
	inputSize = min(max(inputSize, 8), len(guardedInput))
	reused.in.buffer, reused.out, reused.fastLoop = guardedInput[len(guardedInput)-inputSize:], guardedOutput, loop
	reused.Reset(source)
	return &reused
}

// standard is compress/gzip, with zeros allowed after the last member.
func standard(stream []byte) ([]byte, error) {
	var text bytes.Buffer
	for source := bytes.NewReader(stream); ; {
		z, err := gzip.NewReader(source)
		if err != nil {
			return text.Bytes(), unexpected(err)
		}
		z.Multistream(false)
		if _, err := text.ReadFrom(z); err != nil || len(bytes.Trim(stream[len(stream)-source.Len():], "\x00")) == 0 {
			return text.Bytes(), err
		}
	}
}

// agree checks that every loop treats a stream as the standard library does, and returns what that gave.
func agree(t testing.TB, stream []byte) ([]byte, error) {
	t.Helper()
	want, wantErr := standard(stream)
	for name, loop := range loops() {
		for _, inputSize := range []int{len(stream), inputMargin + len(stream)%61} {
			got, err := io.ReadAll(guardedReader(bytes.NewReader(stream), inputSize, loop))
			shared := min(len(got), len(want))
			switch {
			case (err == nil) != (wantErr == nil) || errors.Is(err, gzip.ErrChecksum) != errors.Is(wantErr, gzip.ErrChecksum):
				t.Fatalf("%s: got error %v, want %v", name, err, wantErr)
			case !bytes.Equal(got[:shared], want[:shared]) || err == nil && len(got) != len(want):
				t.Fatalf("%s: got %d bytes that differ from the %d wanted", name, len(got), len(want))
			}
		}
	}
	return want, wantErr
}

func agreeOn(t testing.TB, stream, text []byte) {
	t.Helper()
	if got, err := agree(t, stream); err != nil || !bytes.Equal(got, text) {
		t.Fatalf("the stream does not hold its text (%v)", err)
	}
}

const plainHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

// member wraps DEFLATE data. If compress/flate accepts that, it gets the right trailer, so that only the data is judged.
func member(data []byte) []byte {
	source := bytes.NewReader(data)
	text, err := io.ReadAll(flate.NewReader(source))
	if err != nil {
		return slices.Concat([]byte(plainHeader), data)
	}
	stream := slices.Concat([]byte(plainHeader), data[:len(data)-source.Len()])
	stream = binary.LittleEndian.AppendUint32(stream, crc32.ChecksumIEEE(text))
	return binary.LittleEndian.AppendUint32(stream, uint32(len(text)))
}
