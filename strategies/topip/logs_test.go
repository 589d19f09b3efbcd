package topip

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// outcome returns the first entry, or the error with its options written as Name=value.
func outcome(t *testing.T, source blocks.Source, o Options) string {
	result, err := Run(t.Context(), []blocks.Source{source}, o)
	if err != nil {
		return option.Spell(err, func(s option.Setting) string { return string(s.Name) + "=" + s.Value })
	}
	return fmt.Sprint(result.Top[0])
}

func TestLogsOfManyKinds(t *testing.T) {
	format := func(name string) records.Format { return records.Format{Name: name} }
	for _, c := range []struct {
		files   string
		options Options
		want    string
	}{
		{"rotated.log rotated.log.1.bz2", Options{}, "{203.0.113.9 12}"},
		{"rotated.log rotated.log.1.xz", Options{}, "{203.0.113.9 12}"},
		{"rotated.log rotated.log.1.xz", Options{Format: format("combined"), Where: []string{"status=200"}}, "{203.0.113.9 12}"},
		{"logs.tgz", Options{}, "tar "},
		{"cr-after-lf.log", Options{}, "{192.0.2.2 3}"},
		{"forwarded-first.log", Options{}, "{203.0.113.7 3}"},
		{"forwarded-first.log", Options{Format: format("combined")}, "{203.0.113.7 3}"},
		{"forwarded-last.log", Options{Field: "11", Format: csv(' ')}, "{203.0.113.7 3}"},
		{"forwarded-last.log", Options{Field: "forwarded", Format: format("combined")}, "{203.0.113.7 3}"},
		{"forwarded-last.log", Options{Field: "forwarded"}, "Format=combined"},
		{"sshd.log", Options{}, "; try After=from  (203.0.113.7)"},
		{"sshd.log", Options{Field: "11"}, "line 1: the address moves between fields: here it is in field 13, not 11; take it with After=from "},
		{"sshd.log", Options{Field: "13"}, "After=from "},
		{"sshd.log", Options{Field: "11", Format: records.Format{SkipBad: true}}, "{198.51.100.1 2}"},
		{"sshd.log", Options{After: "from "}, "{203.0.113.7 3}"},
		{"sshd.log", Options{After: "SRC="}, `no address after "SRC=" (7 of 7, starting here); try After=from `},
		{"firewall.log", Options{}, "try After=SRC= (203.0.113.7) or After=DST= (192.0.2.1)"},
		{"firewall.log", Options{After: "SRC="}, "{203.0.113.7 2}"},
		{"nginx-error.log", Options{}, "try After=client:  (203.0.113.7)"},
		{"nginx-error.log", Options{After: "client: "}, "{203.0.113.7 2}"},
		{"iis.log", Options{}, "Format=w3c"},
		{"iis-short.log", Options{}, "Format=w3c"},
		{"iis.log", Options{Field: "2"}, "try Field=3 (10.0.0.5) or Field=9 (203.0.113.7)"},
		{"iis.log", Options{Format: format("w3c")}, "{203.0.113.7 3}"},
		{"iis-short.log", Options{Format: format("w3c")}, "{203.0.113.7 2}"},
		{"iis-short.log", Options{Field: "9"}, "{203.0.113.7 2}"},
		{"json.log", Options{}, "Format=json, and name the key of the address: try Field=request.remote_ip (203.0.113.7)"},
		{"json.log", Options{Field: "remote_ip", Format: format("json")}, "try Field=request.remote_ip"},
		{"json.log", Options{Field: "request.remote_ip", Format: format("json")}, "{203.0.113.7 2}"},
	} {
		paths := collect(strings.Fields(c.files), func(name string) string { return filepath.Join("testdata", name) })
		for _, method := range count.Names() {
			c.options.Strategy, c.options.Memory = "count="+method, LeastMemory
			if got := outcome(t, blocks.Files(paths...), c.options); !strings.Contains(got, c.want) {
				t.Errorf("%s with %+v:\ngot  %s\nwant %s", c.files, c.options, got, c.want)
				break
			}
		}
	}
}

func TestWrongFieldSuggestsTheRightOne(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"2026-01-01 12:30:45 1.1.1.1\n", Options{}, "try Field=3 (1.1.1.1)"},
		{"1.1.1.1 - -\n", Options{Field: "2"}, "try Field=1 (1.1.1.1)"},
		{"when;from;to\n1 May;::1;::2\n", Options{}, "try Field=2 Delimiter=; (::1) or Field=3 Delimiter=; (::2)"},
		{"1 May,\"a,b\",1.1.1.1\n", Options{Format: csv(',')}, "try Field=3 (1.1.1.1)"},
		{"x 1.1.1.1 y\n", Options{Format: csv(',')}, "try Field=2 without Delimiter= (1.1.1.1)"},
		{"[error] [client 1.1.1.1:5678] denied\n", Options{}, "try After=[client  (1.1.1.1)"},
		{"connect from unknown[1.1.1.1]\n", Options{}, "try After=unknown[ (1.1.1.1)"},
		{"a\nb Chrome/120.0.0.0\n1.1.1.1\n", Options{}, "no other field seems to hold one; name the right one with Field=, and Delimiter= for CSV"},
		{":\x00:\x001\x00\n\x00", Options{}, "Encoding=utf-16le or Encoding=utf-16be"},
	} {
		source := save(t, "in", c.text)
		if _, err := Run(t.Context(), source, c.options); !errors.Is(err, ErrNoAddresses) || !strings.HasSuffix(outcome(t, source[0], c.options), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestFoldersAndArchivesStandForTheirFiles(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "logs"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"rotated.log", "rotated.log.1.bz2"} {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err := errors.Join(err, os.WriteFile(filepath.Join(folder, "logs", name), data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(folder, "logs.zip"))
	archive := zip.NewWriter(file)
	if err := errors.Join(err, archive.AddFS(os.DirFS(filepath.Join(folder, "logs"))), archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"logs", "logs.zip"} {
		result, err := Run(t.Context(), []blocks.Source{blocks.File(filepath.Join(folder, name))}, Options{K: 2})
		if err != nil || fmt.Sprint(result.Top) != "[{203.0.113.9 12} {203.0.113.7 8}]" {
			t.Errorf("%s: got %v, %v", name, result, err)
		}
	}
}

func TestInvalidOptions(t *testing.T) {
	for _, o := range []Options{
		{K: -1}, {Workers: -1}, {Field: "0"}, {Field: "2", After: "x"}, {Memory: 1}, {Prefix: Prefix{IPv4: 33}}, {Prefix: Prefix{IPv6: -1}},
		{Where: []string{"status"}}, {Format: records.Format{Name: "json"}},
	} {
		if _, err := Run(t.Context(), nil, o); !errors.Is(err, option.ErrInvalid) {
			t.Errorf("%+v gives %v", o, err)
		}
	}
}

// FuzzAnyLines reads any text without a crash, also where it has to suggest another field.
func FuzzAnyLines(f *testing.F) {
	f.Add("a from 1.1.1.1: x\nb c from [::1]:22,\nSRC=1.2.3.4. \"::\n", uint8(3))
	f.Fuzz(func(t *testing.T, text string, field uint8) {
		for _, o := range []Options{{Field: fmt.Sprint(field%8 + 1)}, {After: "from"}} {
			o.Memory, o.Strategy = LeastMemory, "count=integers"
			result, err := Run(t.Context(), []blocks.Source{blocks.Stream("in", strings.NewReader("\n"+text))}, o)
			if err == nil && result.Counted+result.Skipped > int64(strings.Count(text, "\n")+strings.Count(text, "\r")+1) {
				t.Errorf("%+v: more lines than the text has: %+v", o, result)
			}
		}
	})
}
