// Package merge holds all that the harness knows of the task merge: its commands, cases, peers and check.
package merge

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/harness/suite/merge/naive"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/merge"
)

const (
	deviceDay = datagen.DeviceFiles * datagen.DeviceFileBytes
	// fleet is the number of devices that the report's projection is for.
	fleet = 2000
)

// Task describes merge to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "merge",
		Summary:    "thousands of small CSV files into one per device",
		Strategies: merge.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("merge"),
		Cases:      usualCases,
		Shapes:     shapes,
		Own:        ownCases,
		Naive:      naive.Run,
		Ceiling:    cases.CopyCeiling,
	}
}

func usualCases(r harness.Request) []harness.Case {
	devices := mergeCase("devices", harness.ByScale[int64](r.Scale, 1e6, 5*deviceDay, 8*deviceDay), datagen.DevicesOfSize)
	devices.Budget = cases.Seconds(r.Scale, 16, 100)
	if r.Scale != harness.Full {
		devices.Slices = map[string]int64{harness.NaiveName: 12e6, "copy=csv": 12e6, "copy=lines": deviceDay, "fanout=serial": deviceDay}
		return []harness.Case{devices}
	}

	// The ways of copying that do not parse the bytes, where file size decides between them.
	unparsed := []string{"copy=blocks", "copy=mmap", "copy=sendfile", "copy=copy_file_range", "copy=offsets", ""}
	tiny := mergeCase("tiny-files", 100e6, filesOf(1e3))
	tiny.Strategies, tiny.Budget = unparsed, 35*time.Second
	devices.Slices = map[string]int64{harness.NaiveName: 2 * deviceDay}
	large := mergeCase("large-files", 400e6, filesOf(5e6))
	large.Strategies, large.Budget = unparsed, 20*time.Second
	// A second size shows that memory does not grow with the number of devices.
	many := mergeCase("devices", 10e9, datagen.DevicesOfSize)
	many.Strategies, many.Budget = []string{"copy=csv/fanout=serial", "copy=blocks", "copy=copy_file_range", ""}, 150*time.Second
	many.Slices = map[string]int64{harness.NaiveName: 2 * deviceDay, "copy=csv": 2 * deviceDay, "awk": 8 * deviceDay}
	return []harness.Case{many, devices, tiny, large}
}

func shapes(r harness.Request) []harness.Case {
	size := harness.ByScale[int64](r.Scale, 400e3, 50e6, 2*deviceDay)
	styled := func(name string, style func(*datagen.Devices)) harness.Case {
		return mergeCase(name, size, func(seed uint64, size int64) datagen.Devices {
			spec := datagen.DevicesOfSize(seed, size)
			style(&spec)
			return spec
		})
	}
	with := func(name string, p harness.Params) harness.Case {
		c := mergeCase(name, size, datagen.DevicesOfSize)
		p.Size = size
		c.Params = p
		return c
	}
	all := []harness.Case{
		mergeCase("1KB", 1e3, datagen.DevicesOfSize),
		mergeCase("1MB", 1e6, datagen.DevicesOfSize),
		with("cold", harness.Params{Cold: true}),
		with("one-worker", harness.Params{Workers: 1}),
		with("64-workers", harness.Params{Workers: 64}),
		styled("many-devices", func(d *datagen.Devices) { d.Devices, d.Files = max(d.Files/5, 1), 10 }),
		styled("quoted-line-breaks", func(d *datagen.Devices) { d.Quoted = true }),
		styled("crlf", func(d *datagen.Devices) { d.CRLF = true }),
		styled("gzip", func(d *datagen.Devices) { d.Gzip, d.Files = true, max(d.Files/2, 2) }),
		styled("very-wide", func(d *datagen.Devices) { d.Sensors = 1000 }),
		styled("no-final-newline", func(d *datagen.Devices) { d.Unended = true }),
		styled("reordered-columns", func(d *datagen.Devices) { d.Reordered = true }),
	}
	for i := range all {
		all[i].Budget = cases.Seconds(r.Scale, 3, 20)
	}
	return all
}

// filesOf describes one device whose files have about the given size.
func filesOf(fileBytes int64) func(seed uint64, size int64) datagen.Devices {
	return func(seed uint64, size int64) datagen.Devices {
		files := max(size/fileBytes, 2)
		return datagen.Devices{Seed: seed, Devices: 1, Files: int(files), FileBytes: size / files}
	}
}

func mergeCase(name string, size int64, describe func(seed uint64, size int64) datagen.Devices) harness.Case {
	open := func(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
		spec := describe(env.Seed, p.Size)
		f, err := env.Fixture(ctx, spec)
		if err != nil {
			return nil, err
		}
		w := harness.WorkloadOf(f)
		w.Args = []string{"--each", f.Path, "-o", harness.Output}
		cases.SetCopyCeilings(w)
		w.Peers = mergePeers(ctx, f.Path, cases.Threads(p), peerNeeds{addLineEnds: spec.Unended, matchNames: spec.Reordered, gunzip: spec.Gzip})
		w.Answer = checksums(spec.CRLF)
		if name == "devices" {
			w.Naive = []string{f.Path, harness.Output}
			w.Projection = &record.Projection{Label: "2,000 devices", Factor: fleet * deviceDay / float64(f.Bytes)}
		}
		w.Want, err = os.ReadFile(f.Answers.Path(datagen.MergedAnswer))
		return w, err
	}
	return harness.Case{Name: name, Params: harness.Params{Size: size}, Disk: size, Open: open}
}

// ownCases treats one folder as a tree of devices, and anything else as the inputs of one merge.
func ownCases(r harness.Request) ([]harness.Case, error) {
	if len(r.Inputs) == 0 {
		return nil, errors.New("the flags of 'bench do merge' describe your own files; name those with --input")
	}
	info, err := os.Stat(r.Inputs[0])
	if err != nil {
		return nil, err
	}
	flags := slices.DeleteFunc(slices.Clone(r.Flags), func(flag string) bool { return strings.HasPrefix(flag, "--each") })
	open := func(ctx context.Context, _ *harness.Env, p harness.Params) (*harness.Workload, error) {
		w := &harness.Workload{
			Inputs: r.Inputs,
			Args:   slices.Concat(r.Inputs, flags, []string{"-o", harness.Output}),
			Answer: checksums(true),
		}
		cases.SetCopyCeilings(w)
		if len(r.Inputs) == 1 && info.IsDir() {
			w.Args = append(w.Args, "--each")
			if len(flags) == 0 {
				w.Peers = mergePeers(ctx, r.Inputs[0], cases.Threads(p), peerNeeds{sortNames: true})
			}
		}
		return w, nil
	}
	return []harness.Case{{Name: "own", Budget: time.Minute, Open: open}}, nil
}
