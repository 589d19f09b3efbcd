package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/bulkbench/bulkbench/harness/internal/child"
	"github.com/bulkbench/bulkbench/harness/internal/spawn"
	"github.com/bulkbench/bulkbench/harness/record"
)

const (
	profilesDir  = "profiles"
	topFunctions = 8
)

// notTheJob matches the functions whose samples are left out: the profiler's
// own buffers and the program's start-up would top the list of a frugal strategy.
const notTheJob = `^runtime/pprof\.|^runtime\.(doInit|schedinit|allocm|malg)|/harness/cli\.newRoot|/pflag\.`

// A profileSet holds the CPU profile of all of a strategy's profiled runs, and the rest of the latest.
type profileSet struct {
	cpu, heap  *profile.Profile
	evidence   *record.Evidence
	noCounters error
}

// add takes in the profiles that one run wrote into dir.
func (s *profileSet) add(dir string, exit spawn.Exit) (err error) {
	s.evidence, s.noCounters = &record.Evidence{Counters: exit.Counters}, exit.NoCounters
	if s.evidence.LockWait, err = totalDelay(filepath.Join(dir, child.MutexProfile), `\(\*(RW)?Mutex\)`); err != nil {
		return err
	}
	if s.evidence.Blocked, err = totalDelay(filepath.Join(dir, child.BlockProfile), `^runtime\.(chan|select)|\(\*Cond\)`); err != nil {
		return err
	}
	if s.heap, err = readProfile(filepath.Join(dir, child.HeapProfile)); err != nil {
		return err
	}
	cpu, err := readProfile(filepath.Join(dir, child.CPUProfile))
	if err == nil && s.cpu != nil {
		cpu, err = profile.Merge([]*profile.Profile{s.cpu, cpu})
	}
	s.cpu = cpu
	return err
}

// totalDelay adds up the waits of a mutex or block profile that were in a function whose name matches.
func totalDelay(path, functions string) (total time.Duration, err error) {
	p, err := readProfile(path)
	if err != nil {
		return 0, err
	}
	p.FilterSamplesByName(regexp.MustCompile(functions), nil, nil, nil)
	for _, sample := range p.Sample {
		total += time.Duration(sample.Value[1]) // The count comes before the delay.
	}
	return total, nil
}

func (s *profileSet) samples() (n int64) {
	for _, sample := range s.cpu.Sample {
		n += sample.Value[0] // In a CPU profile of Go, the count comes before the time.
	}
	return n
}

// keep writes both profiles into the run's folder, and records them.
func (s *profileSet) keep(runDir, task string, r *record.Result, withStacks bool) error {
	stem := path.Join(profilesDir, task, strings.NewReplacer("/", "_", "=", "-").Replace(r.Name))
	cpu, cpuErr := writeProfile(s.cpu, runDir, stem+".cpu.pprof", "cpu")
	heap, heapErr := writeProfile(s.heap, runDir, stem+".heap.pprof", "alloc_space")
	if err := cmp.Or(cpuErr, heapErr); err != nil {
		return err // Unrecorded, they are taken again by a resumed run.
	}
	if cpu.Samples = s.samples(); withStacks && cpu.Samples >= record.LeastProfileSamples {
		cpu.Stacks = foldStacks(s.cpu)
	}
	r.CPUProfile, r.HeapProfile = cpu, heap
	return nil
}

func readProfile(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.FilterSamplesByName(nil, regexp.MustCompile(notTheJob), nil, nil)
	trimPaths(p)
	return p, nil
}

func writeProfile(p *profile.Profile, runDir, name, sampleType string) (*record.Profile, error) {
	index, err := p.SampleIndexByName(sampleType)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var data bytes.Buffer
	target := filepath.Join(runDir, filepath.FromSlash(name))
	if err := errors.Join(p.Write(&data), os.MkdirAll(filepath.Dir(target), 0o777)); err != nil {
		return nil, err
	}
	return &record.Profile{Path: name, Top: hottest(p, index)}, os.WriteFile(target, data.Bytes(), 0o666)
}

// RemoveProfiles removes the profiles of a run that is to be replaced, and no other file.
func RemoveProfiles(runDir string, run *record.Run) {
	for _, task := range run.Tasks {
		for _, c := range task.Cases {
			for _, r := range c.Results {
				for _, p := range []*record.Profile{r.CPUProfile, r.HeapProfile} {
					if p != nil && filepath.IsLocal(p.Path) && path.Ext(p.Path) == ".pprof" {
						_ = os.Remove(filepath.Join(runDir, p.Path)) // A stale profile is only clutter.
					}
				}
			}
		}
	}
}

// trimPaths names source files by their packages, as a build with -trimpath would.
func trimPaths(p *profile.Profile) {
	for _, m := range p.Mapping {
		m.File = filepath.Base(m.File)
	}
	for _, f := range p.Function {
		plain, _, _ := strings.Cut(f.Name, "[")
		dir, rest := path.Split(plain)
		pkg, _, _ := strings.Cut(rest, ".")
		f.Filename = path.Join(dir, pkg, path.Base(f.Filename))
	}
}

// foldStacks counts the samples of each call stack, without the packages' folders and the command line's own frames.
func foldStacks(p *profile.Profile) map[string]int64 {
	stacks, typeArguments := map[string]int64{}, regexp.MustCompile(`\[.*\]`)
	for _, s := range p.Sample {
		var frames []string
	stack:
		for _, location := range s.Location {
			for _, line := range location.Line {
				name := typeArguments.ReplaceAllString(line.Function.Name, "")
				if strings.Contains(name, "/harness/cli.") {
					break stack
				}
				frames = append(frames, path.Base(name))
			}
		}
		slices.Reverse(frames)
		stacks[cmp.Or(strings.Join(frames, ";"), "other")] += s.Value[0]
	}
	return stacks
}

// hottest ranks functions by the samples taken in the function itself, not in those it calls.
func hottest(p *profile.Profile, index int) []record.Function {
	flat := map[string]int64{}
	var total int64
	for _, s := range p.Sample {
		total += s.Value[index]
		if len(s.Location) > 0 && len(s.Location[0].Line) > 0 && s.Value[index] > 0 {
			flat[s.Location[0].Line[0].Function.Name] += s.Value[index]
		}
	}
	var top []record.Function
	for name, value := range flat {
		top = append(top, record.Function{Name: name, Share: float64(value*1e4/total) / 1e4})
	}
	slices.SortFunc(top, func(a, b record.Function) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name))
	})
	return top[:min(len(top), topFunctions)]
}
