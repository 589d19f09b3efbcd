package record

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"
)

func exampleRun() *Run {
	samples := []Sample{{Wall: time.Second / 2, CPU: time.Second, PeakRSS: 1e6}}
	return &Run{Format: Format, Machine: Machine{CPU: "Z80", Cores: 2, OS: "linux", Arch: "amd64", Commit: "abc"}, Tasks: []*Task{{
		Name: "sum",
		Cases: []*Case{{
			Name: "plain", Params: Params{Size: 1e9, Skew: new(0.0)}, Input: Input{Bytes: 1000, Rows: 10},
			Results: []*Result{
				{Name: "read=mmap/sum=loop", Kind: Strategy, Outcome: OK, Samples: samples},
				{Name: "read=bufio/sum=loop", Kind: Strategy, Outcome: OK, Samples: samples, Slice: &Input{Bytes: 100, Rows: 1}},
				{Name: "sort | uniq", Kind: Peer, Outcome: OK, Samples: samples},
				{Name: "ceiling", Kind: Ceiling, Outcome: OK, Samples: samples},
				{Name: "mine", Kind: Command, Outcome: Wrong},
			},
		}},
	}}}
}

func TestSaveAndRead(t *testing.T) {
	dir := t.TempDir()
	if err := exampleRun().Save(dir); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(dir); err != nil || !reflect.DeepEqual(got, exampleRun()) {
		t.Errorf("read back %+v (%v)", got, err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestReadRefusesWhatIsNoRun(t *testing.T) {
	result := func(fields string) string {
		return `{"format": 1, "tasks": [{"name": "sum", "cases": [{"results": [{"name": "a", ` + fields + `}]}]}]}`
	}
	for text, want := range map[string]string{
		`{"format": 1, "ta`: "damaged",
		`{}`:                "no format version",
		result(`"kind": "peer", "outcome": "ok", "samples": null`):                         "has no samples",
		result(`"kind": "peer", "outcome": "ok", "samples": [null]`):                       "took no time",
		result(`"kind": "peer", "outcome": "ok", "samples": [{"wall": 0}]`):                "took no time",
		result(`"kind": "peer", "outcome": "ok", "samples": [{"wall": 1, "peakRSS": -1}]`): "negative",
		result(`"kind": "peer", "outcome": "wrong", "slice": {"bytes": -1}`):               "negative",
		result(`"kind": "rival", "outcome": "wrong"`):                                      `kind "rival"`,
		result(`"kind": "peer", "outcome": "fine"`):                                        `outcome "fine"`,
		result(`"kind": "twin", "outcome": "wrong"`):                                       "missing",
		`{"format": 99}`: "use a newer one",
		`{"format": 1, "tasks": [{"name": "sum", "cases": [{"results": [null]}]}]}`: "damaged",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestBenchmarksReadBackWithTheirKeys(t *testing.T) {
	var text bytes.Buffer
	if err := exampleRun().writeBenchmarks(&text, false); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(text.String(), "abc") {
		t.Error("the commit would split benchstat's tables")
	}
	var names []string
	var rates []float64
	for reader := benchfmt.NewReader(&text, "bench.txt"); reader.Scan(); {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok || result.GetConfig("cpu") != "Z80" {
			t.Fatal(reader.Result())
		}
		rate, _ := result.Value("B/s")
		names, rates = append(names, strings.TrimPrefix(result.Name.String(), "Sum/case=plain/size=1G/skew=0/")), append(rates, rate)
	}
	want := []string{"read=mmap/sum=loop-2", "read=bufio/sum=loop/slice=1rows-2", "peer=sort_|_uniq-2", "control=ceiling-2"}
	if !slices.Equal(names, want) || !slices.Equal(rates, []float64{2000, 200, 2000, 2000}) {
		t.Errorf("got %q at %v", names, rates)
	}
}
