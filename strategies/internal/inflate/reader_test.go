package inflate

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	klauspost "github.com/klauspost/compress/gzip"
)

func rows(size int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for i := 0; len(text) < size; i++ {
		text = fmt.Appendf(text, "2024-01-02 09:%02d,rb%d,%.2f,0,0,0,%d\n", i/60%60, 2400+random.IntN(12), random.Float64()*4000, i)
	}
	return text
}

// mixed holds rows, noise that repeats from a whole window back, and runs of every short period.
func mixed() []byte {
	noise := make([]byte, windowSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	text := slices.Concat(rows(150_000), noise, noise, noise[:32_000], noise)
	for period := 1; period < 70; period++ {
		text = append(text, bytes.Repeat(noise[period:2*period], 1+700/period)...)
	}
	return text
}

func compress(text []byte, level int) []byte {
	var stream bytes.Buffer
	w, _ := gzip.NewWriterLevel(&stream, level)
	_, _ = w.Write(text)
	_ = w.Close()
	return stream.Bytes()
}

func TestStreamsFromGo(t *testing.T) {
	for _, text := range [][]byte{nil, []byte("a"), mixed()} {
		for level := gzip.HuffmanOnly; level <= gzip.BestCompression; level++ {
			agreeOn(t, compress(text, level), text)
			var stream bytes.Buffer
			w, _ := klauspost.NewWriterLevel(&stream, level)
			for piece := range slices.Chunk(text, 50_000) {
				_, _ = w.Write(piece)
				_ = w.Flush()
			}
			_ = w.Close()
			agreeOn(t, stream.Bytes(), text)
		}
	}
}

func TestStreamsFromOtherEncoders(t *testing.T) {
	text := mixed()
	for program, settings := range map[string]string{
		"gzip": "-1 -2 -3 -4 -5 -6 -7 -8 -9", "pigz": "-0 -1 -6 -9 -i -H -U -R", "igzip": "-0 -1 -2 -3", "libdeflate-gzip": "-1 -6 -9 -12",
	} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			for setting := range strings.FieldsSeq(settings) {
				cmd := exec.CommandContext(t.Context(), program, setting, "-c")
				cmd.Stdin = bytes.NewReader(text)
				stream, err := cmd.Output()
				if err != nil {
					t.Fatal(setting, err)
				}
				agreeOn(t, stream, text)
			}
		})
	}
}

func TestOddStreams(t *testing.T) {
	for seed := range uint64(100) {
		data, text := oddStream(seed, 8, 4000)
		agreeOn(t, member(data), text)
	}
}

func TestMembersAndPadding(t *testing.T) {
	text := rows(100_000)
	one, empty, zeros := compress(text, 6), compress(nil, 6), make([]byte, 70_000)
	agreeOn(t, slices.Concat(one, empty, one), slices.Concat(text, text))
	agreeOn(t, slices.Concat(one, zeros[:1]), text)
	agreeOn(t, slices.Concat(one, zeros), text)

	var borrowing bytes.Buffer
	w, _ := flate.NewWriterDict(&borrowing, 6, text)
	_, _ = w.Write(text[len(text)-1000:])
	_ = w.Close()
	for name, stream := range map[string][]byte{
		"nothing": nil, "only zeros": zeros,
		"text at the end":                slices.Concat(one, text),
		"a member after padding":         slices.Concat(one, zeros, one),
		"a match into the member before": slices.Concat(one, member(borrowing.Bytes()), zeros),
	} {
		if _, err := agree(t, stream); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// smallStreams have every kind of block and every field of a header among them.
func smallStreams() [][]byte {
	header := []byte("\x1f\x8b\x08\x1e\x00\x00\x00\x00\x00\xff\x02\x00xyname\x00comment\x00")
	header = binary.LittleEndian.AppendUint16(header, uint16(crc32.ChecksumIEEE(header)))
	odd, _ := oddStream(3, 4, 60)
	return [][]byte{
		compress(rows(1500), 9), member(odd),
		slices.Concat(header, compress([]byte("to be or not to be"), 6)[len(plainHeader):]),
		compress(rows(40), gzip.NoCompression),
	}
}

func TestEveryTruncation(t *testing.T) {
	for _, stream := range smallStreams() {
		for size := range stream {
			_, _ = agree(t, stream[:size])
			if _, err := io.ReadAll(NewReader(bytes.NewReader(stream[:size]))); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%d of %d bytes: got %v", size, len(stream), err)
			}
		}
	}
}

func TestEveryBitFlip(t *testing.T) {
	for _, stream := range smallStreams() {
		for bit := range 8 * len(stream) {
			stream[bit/8] ^= 1 << (bit % 8)
			_, _ = agree(t, stream)
			_, _ = agree(t, member(stream[len(plainHeader):]))
			stream[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestSlowAndFailingSources(t *testing.T) {
	text := rows(3000)
	stream := compress(text, 6)
	if err := iotest.TestReader(NewReader(iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(stream)))), text); err != nil {
		t.Error(err)
	}
	for size := range len(stream) + 1 {
		source := io.MultiReader(bytes.NewReader(stream[:size]), iotest.ErrReader(os.ErrClosed))
		if _, err := io.ReadAll(NewReader(source)); !errors.Is(err, os.ErrClosed) {
			t.Fatalf("a failure after %d bytes gave %v", size, err)
		}
	}
}

// A loop that always stopped at once would pass every other test.
func TestFastLoopsDoTheWork(t *testing.T) {
	text := rows(200_000)
	for name, loop := range loops() {
		fast := 0
		counting := func(t *tables, in []byte, position int, out []byte, written int) (int, int) {
			position, now := loop(t, in, position, out, written)
			fast += now - written
			return position, now
		}
		if _, err := io.ReadAll(guardedReader(bytes.NewReader(compress(text, 6)), inputSize, counting)); err != nil || fast < len(text)*98/100 {
			t.Errorf("%s decoded %d of %d bytes (%v)", name, fast, len(text), err)
		}
	}
}

func FuzzGzip(f *testing.F) {
	for _, stream := range smallStreams() {
		f.Add(stream)
		f.Add(slices.Concat(stream, stream, []byte{0}))
	}
	f.Fuzz(func(t *testing.T, stream []byte) { _, _ = agree(t, stream) })
}

// FuzzDeflate starts its data after a stored block of history, so that far matches and the end of the output are in reach.
func FuzzDeflate(f *testing.F) {
	history := rows(1 << 16)
	for seed := range uint64(12) {
		data, _ := oddStream(seed, 2, 200)
		f.Add(data, uint16(seed%3*32_600))
		f.Add(compress(rows(100<<(seed%6)), int(seed%9)+1)[len(plainHeader):], uint16(seed%2*65_000))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint16) {
		stored := binary.LittleEndian.AppendUint32([]byte{0}, uint32(size)|uint32(^size)<<16)
		_, _ = agree(t, member(slices.Concat(stored, history[:size], data)))
	})
}

func BenchmarkRows(b *testing.B) {
	text := rows(8 << 20)
	stream := compress(text, 6)
	for name, loop := range loops() {
		b.Run(name, func(b *testing.B) {
			z := NewReader(nil)
			z.fastLoop = loop
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				z.Reset(bytes.NewReader(stream))
				if _, err := io.Copy(io.Discard, z); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
