package blocks

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// shortText is what the files in testdata hold.
const shortText = "one\ntwo\nthree\n"

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func compressedForms(t *testing.T) map[string]string {
	encoder, _ := zstd.NewWriter(nil)
	forms := map[string]string{"text.gz": gzipped(shortText), "text.zst": string(encoder.EncodeAll([]byte(shortText), nil))}
	for _, name := range []string{"text.bz2", "text.xz"} {
		packed, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		forms[name] = string(packed)
	}
	return forms
}

func readText(t *testing.T, name, content string, inflater *Inflater) (string, error) {
	source := Stream(name, strings.NewReader(content))
	source.Inflate = inflater
	return reassemble(t, source, Plan{})
}

func TestCompressedFilesAreReadWholeOrRefused(t *testing.T) {
	for name, packed := range compressedForms(t) {
		for _, inflate := range Inflate.Values {
			for content, want := range map[string]string{packed: shortText, packed + packed: shortText + shortText, gzipped(packed): shortText} {
				if got, err := readText(t, "in", content, inflate.Impl); err != nil || got != want {
					t.Errorf("%s, %s: got %q, %v", name, inflate.Name, got, err)
				}
			}
			if got, err := Decompress([]byte("x"), []byte(packed), 100, inflate.Impl); err != nil || string(got) != "x"+shortText {
				t.Errorf("%s, %s: Decompress gave %q, %v", name, inflate.Name, got, err)
			}
			if _, err := Decompress(nil, []byte(packed), len(shortText), inflate.Impl); err == nil {
				t.Errorf("%s, %s: Decompress passed its limit", name, inflate.Name)
			}
			for size := range len(packed) {
				if got, err := readText(t, name, packed[:size], inflate.Impl); err == nil {
					t.Errorf("%s, %s: the first %d of %d bytes gave %q", name, inflate.Name, size, len(packed), got)
				}
			}
		}
	}
	if _, err := readText(t, "standard input", "\x28\xb5\x2f", nil); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("three bytes of zstd: %v", err)
	}
}

func TestOnlyZerosMayFollowGzip(t *testing.T) {
	for _, inflate := range Inflate.Values {
		for after, accepted := range map[string]bool{"\x00": true, strings.Repeat("\x00", 10240): true, "x": false, "\x00\x00more\n": false} {
			if got, err := readText(t, "in", gzipped(shortText)+after, inflate.Impl); (err == nil && got == shortText) != accepted {
				t.Errorf("%s, followed by %.9q: got %q, %v", inflate.Name, after, got, err)
			}
		}
	}
}

func TestWindowIsBounded(t *testing.T) {
	var wide bytes.Buffer
	encoder, _ := zstd.NewWriter(&wide, zstd.WithWindowSize(8<<20))
	_, _ = encoder.Write(bytes.Repeat([]byte("a\n"), 1<<20))
	_ = encoder.Close()
	for _, packed := range []string{wide.String(), compressedForms(t)["text.xz"]} {
		source := Stream("in", strings.NewReader(packed))
		source.MaxWindow = 1 << 20
		if _, err := reassemble(t, source, Plan{}); !errors.Is(err, ErrWindow) {
			t.Errorf("%.4q: got %v", packed, err)
		}
	}
}

func TestBinaryFormatsAreRefusedByName(t *testing.T) {
	tarred := func(format tar.Format) string {
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		_ = w.WriteHeader(&tar.Header{Name: "a.log", Size: int64(len(shortText)), Format: format})
		_, _ = io.WriteString(w, shortText)
		_ = w.Close()
		return archive.String()
	}
	for content, want := range map[string]string{
		tarred(tar.FormatUSTAR):               "a tar file",
		gzipped(tarred(tar.FormatGNU)):        "a tar file",
		zipped("a.csv", "a\n"):                "a zip archive",
		zipped("[Content_Types].xml", "<x/>"): "an xlsx workbook",
		"PAR1\x15\x04":                        "a Parquet file",
		"SQLite format 3\x00":                 "an SQLite database",
	} {
		if _, err := readText(t, "in", content, nil); !errors.Is(err, ErrBinary) || !strings.Contains(err.Error(), want) || !IsPacked([]byte(content)) {
			t.Errorf("%s: got %v", want, err)
		}
	}
	for _, text := range []string{"PAR1,PAR2\n", "BZh1,x\n", "PK,name\n", "(\n"} {
		if got, err := readText(t, "in", text, nil); err != nil || got != text || IsPacked([]byte(text)) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestDamageIsBlamedBeforeTheRowThatItGarbles(t *testing.T) {
	packed := []byte(gzipped(strings.Repeat("a line\n", 10_000)))
	for _, damaged := range []bool{false, true} {
		if damaged {
			packed[len(packed)-6]++ // in the checksum
		}
		err := scanLines(t.Context(), Stream("in", bytes.NewReader(packed)), Plan{Workers: 2, BlockSize: 100}, func(_ int, b *Block) error {
			return &LineError{Line: b.Line, Err: errors.New("bad")}
		})
		if _, aboutRow := errors.AsType[*LineError](err); errors.Is(err, ErrDamaged) != damaged || aboutRow == damaged {
			t.Errorf("damaged %t: got %v", damaged, err)
		}
	}
}
