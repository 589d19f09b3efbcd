package blocks

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

func everyPlan(t *testing.T, blockSize int, test func(t *testing.T, plan Plan)) {
	space := axis.Space{Axes: []axis.Axis{Read, FanOut}}
	for _, name := range space.All() {
		choice, _ := space.Parse(name)
		plan, err := NewPlan(choice, 5, blockSize)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) { test(t, plan) })
	}
}

func tempFile(t *testing.T, text string) Source {
	path := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return File(path)
}

func scanLines(ctx context.Context, source Source, plan Plan, do func(int, *Block) error) error {
	in, err := Open(ctx, source, "")
	if err != nil {
		return err
	}
	defer in.Close()
	return in.Scan(ctx, plan, Lines, do)
}

func reassemble(t *testing.T, source Source, plan Plan) (string, error) {
	var text []byte
	line := int64(1)
	err := scanLines(t.Context(), source, plan, func(_ int, b *Block) error {
		return b.InOrder(func() error {
			if b.Line != line || cap(b.Data)-len(b.Data) < Padding || b.Data[len(b.Data)-1] != '\n' {
				t.Errorf("block %q at line %d, want line %d, padded and whole", b.Data, b.Line, line)
			}
			text, line = append(text, b.Data...), line+int64(bytes.Count(b.Data, []byte("\n")))
			return nil
		})
	})
	return string(text), err
}

func TestScanKeepsEveryByte(t *testing.T) {
	text := strings.Repeat("one\n\nthree 三\n", 50) + strings.Repeat("x", 3*headroom) + "\nlast"
	var gz bytes.Buffer
	zipper := gzip.NewWriter(&gz)
	_, _ = zipper.Write([]byte(text))
	_ = zipper.Close()
	encoder, _ := zstd.NewWriter(nil)
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	forms := []string{text, text + "\n", "\ufeff" + text, gz.String(), string(encoder.EncodeAll([]byte(text), nil)), utf16}
	for _, size := range []int{7, 4096, 0} {
		everyPlan(t, size, func(t *testing.T, plan Plan) {
			for i, form := range forms {
				for _, source := range []Source{tempFile(t, form), Stream("pipe", iotest.HalfReader(strings.NewReader(form)))} {
					if got, err := reassemble(t, source, plan); err != nil || got != text+"\n" {
						t.Errorf("form %d from %s: %d bytes, %v", i, source.Name, len(got), err)
					}
				}
			}
			if _, err := reassemble(t, tempFile(t, gz.String()[:gz.Len()-9]), plan); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("cut gzip: %v", err)
			}
		})
	}
}

func TestLaterKeepsTheOrder(t *testing.T) {
	source := tempFile(t, strings.Repeat("abc\n", 2000))
	everyPlan(t, 4, func(t *testing.T, plan Plan) {
		next := int64(1)
		err := scanLines(t.Context(), source, plan, func(_ int, b *Block) error {
			line, lines := b.Line, b.Lines
			if line%7 == 0 {
				runtime.Gosched()
			}
			return b.Later(func() {
				if line == next {
					next += lines
				}
			})
		})
		if err != nil || next != 2001 {
			t.Errorf("the order broke at line %d: %v", next, err)
		}
	})
}

func TestScanReturnsEarliestError(t *testing.T) {
	source := tempFile(t, strings.Repeat("abc\n", 1000))
	everyPlan(t, 4, func(t *testing.T, plan Plan) {
		err := scanLines(t.Context(), source, plan, func(_ int, b *Block) error {
			if b.Line >= 300 && b.Line%2 == 0 {
				return &LineError{Line: b.Line}
			}
			return b.InOrder(func() error { return nil })
		})
		if at, ok := errors.AsType[*LineError](err); !ok || at.Line != 300 {
			t.Errorf("got %v, want line 300", err)
		}
	})
}

func TestScanNoticesShrinking(t *testing.T) {
	everyPlan(t, 4096, func(t *testing.T, plan Plan) {
		source := tempFile(t, strings.Repeat("abcdefg\n", 100_000))
		err := scanLines(t.Context(), source, plan, func(_ int, b *Block) error {
			if b.Index == 0 {
				return os.Truncate(source.Name, 200_000)
			}
			return nil
		})
		if !errors.Is(err, ErrShrank) {
			t.Errorf("got %v", err)
		}
	})
}

func TestScanRefusesEndlessRecord(t *testing.T) {
	source := tempFile(t, "short\n"+strings.Repeat("x", MaxRecord+1)+"\n")
	everyPlan(t, 0, func(t *testing.T, plan Plan) {
		_, err := reassemble(t, source, plan)
		if at, ok := errors.AsType[*LineError](err); !ok || at.Line != 2 || !errors.Is(err, ErrTooLong) {
			t.Errorf("got %v", err)
		}
	})
}

func TestScanShortensLongLines(t *testing.T) {
	source := tempFile(t, "a\nstart"+strings.Repeat("x", 993)+"end\n"+strings.Repeat("b\n", 100))
	everyPlan(t, 100, func(t *testing.T, plan Plan) {
		plan.MaxRecord, plan.Shorten = 200, func(line []byte) []byte { return line[:5] }
		if got, err := reassemble(t, source, plan); err != nil || got != "a\nstartend\n"+strings.Repeat("b\n", 100) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestScanLeavesSilentPipe(t *testing.T) {
	everyPlan(t, 32, func(t *testing.T, plan Plan) {
		r, w := io.Pipe()
		defer func() { _ = w.Close() }()
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, _ = w.Write(bytes.Repeat([]byte("a\n"), 500))
			cancel()
		}()
		if err := scanLines(ctx, Stream("pipe", r), plan, func(int, *Block) error { return nil }); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestLimitIsTheSameForAnyBlockSize(t *testing.T) {
	fits := "a\n" + strings.Repeat("x", 200) + "\nb\n"
	for _, size := range []int{7, 150, 4096} {
		everyPlan(t, size, func(t *testing.T, plan Plan) {
			plan.MaxRecord = 200
			got, err := reassemble(t, tempFile(t, fits+strings.Repeat("x", 201)+"\n"+strings.Repeat("c\n", 200)), plan)
			if at, ok := errors.AsType[*LineError](err); !ok || at.Line != 4 || !errors.Is(err, ErrTooLong) || got != fits {
				t.Errorf("blocks of %d: got %q, %v", size, got, err)
			}
		})
	}
}

func TestOpenRecordIsFramedInLinearTime(t *testing.T) {
	text := strings.Repeat("a\n", 20_000)
	in, err := Open(t.Context(), Stream("in", strings.NewReader(text)), "")
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	framed := 0
	neverEnds := func(data []byte) (length, lines int) { framed += len(data); return 0, 0 }
	err = in.Scan(t.Context(), Plan{Read: readStream, FanOut: runSerial, Workers: 1, BlockSize: 16}, neverEnds, nil)
	if !errors.Is(err, ErrOpenQuote) || framed > 8*len(text) {
		t.Errorf("framed %d bytes of %d: %v", framed, len(text), err)
	}
}

func TestNewPlanRefusesTooManyWorkers(t *testing.T) {
	if _, err := NewPlan(axis.Choice{"read": "mmap", "fanout": "channel"}, MaxWorkers+1, 0); err == nil {
		t.Error("no error")
	}
}
