package cases

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
)

// File describes the cases of a task that scans one generated file, and whose ceiling is [ReadCeiling].
type File struct {
	Name string
	// Describe returns the fixture. If that has a method Check() error, it vets swept parameters.
	Describe func(seed uint64, p harness.Params) datagen.File
	// Compression is that of the file. Pipe feeds it to the contenders on standard input.
	Compression datagen.Compression
	Pipe        bool
	// Prepare adds the task's flags, peers and right answer to a workload that already names the input.
	Prepare func(ctx context.Context, in Input, w *harness.Workload) error
}

// Input is a [File] that has been generated.
type Input struct {
	*datagen.Fixture
	// Spec is what File.Describe returned.
	Spec        datagen.File
	Compression datagen.Compression
	Pipe        bool
	Params      harness.Params
}

// Answer reads one of the fixture's right answers.
func (in Input) Answer(name string) ([]byte, error) { return os.ReadFile(in.Answers.Path(name)) }

// Plain reports whether the input is a file that can be read as it lies.
func (in Input) Plain() bool { return !in.Pipe && in.Compression == datagen.Uncompressed }

// Case is the case with these parameters.
func (f File) Case(p harness.Params, budget time.Duration) harness.Case {
	return harness.Case{Name: f.Name, Params: p, Budget: budget, Check: f.check, Open: f.open}
}

func (f File) check(p harness.Params) error {
	if spec, ok := f.Describe(0, p).(interface{ Check() error }); ok {
		return spec.Check()
	}
	return nil
}

func (f File) open(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
	spec := f.Describe(env.Seed, p)
	fixture, err := env.Fixture(ctx, f.Compression.Of(spec))
	if err != nil {
		return nil, err
	}
	w := harness.WorkloadOf(fixture)
	w.Args, w.Pipe = []string{fixture.Path}, f.Pipe
	if f.Pipe {
		w.Args = []string{"-"}
	}
	if f.Compression != datagen.Uncompressed {
		w.Bytes = p.Size // Throughput counts the text, as in the other cases.
	}
	in := Input{fixture, spec, f.Compression, f.Pipe, p}
	setReadCeilings(w, p, in.Plain())
	return w, f.Prepare(ctx, in, w)
}

// UsualShapes lists the corner cases that any task that scans a file has.
func (f File) UsualShapes(size int64, budget time.Duration) (shapes []harness.Case) {
	add := func(name string, f File, p harness.Params) {
		f.Name = name
		shapes = append(shapes, f.Case(p, budget))
	}
	piped, gzip, zstd := f, f, f
	piped.Pipe, gzip.Compression, zstd.Compression = true, datagen.Gzip, datagen.Zstd
	add("1KB", f, harness.Params{Size: 1e3})
	add("1MB", f, harness.Params{Size: 1e6})
	add("cold", f, harness.Params{Size: size, Cold: true})
	add("one-worker", f, harness.Params{Size: size, Workers: 1})
	add("many-workers", f, harness.Params{Size: size, Workers: 64})
	add("pipe", piped, harness.Params{Size: size})
	add("gzip", gzip, harness.Params{Size: size})
	add("zstd", zstd, harness.Params{Size: size})
	return shapes
}

// Peers lists the other tools that can do a workload's job.
type Peers func(context.Context, *harness.Workload, harness.Params) []harness.Peer

// OwnFiles is the case of a task that scans the user's files, and whose ceiling is [ReadCeiling].
// peers may be nil.
func OwnFiles(r harness.Request, peers Peers) harness.Case {
	return harness.Case{
		Name:   "own",
		Budget: harness.ByScale(r.Scale, 2*time.Second, time.Minute, 10*time.Minute),
		Open: func(ctx context.Context, _ *harness.Env, p harness.Params) (*harness.Workload, error) {
			w := &harness.Workload{Inputs: r.Inputs, Args: slices.Clone(r.Inputs)}
			setReadCeilings(w, p, true)
			w.Args = append(w.Args, r.Flags...)
			if peers != nil {
				w.Peers = peers(ctx, w, p)
			}
			return w, nil
		},
	}
}
