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

	"github.com/google/pprof/profile"

	"github.com/bulkbench/bulkbench/harness/child"
	"github.com/bulkbench/bulkbench/harness/record"
)

const (
	profilesDir  = "profiles"
	topFunctions = 8
)

// keepProfiles moves a strategy's two profiles from the folder from into the run's folder.
func keepProfiles(from, runDir, task string, r *record.Result) error {
	stem := path.Join(profilesDir, task, strings.NewReplacer("/", "_", "=", "-").Replace(r.Name))
	cpu, cpuErr := keepProfile(filepath.Join(from, child.CPUProfile), runDir, stem+".cpu.pprof", "cpu")
	heap, heapErr := keepProfile(filepath.Join(from, child.HeapProfile), runDir, stem+".heap.pprof", "alloc_space")
	if err := cmp.Or(cpuErr, heapErr); err != nil {
		return err // Unrecorded, they are taken again by a resumed run.
	}
	r.CPUProfile, r.HeapProfile = cpu, heap
	return nil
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

func keepProfile(source, runDir, name, sampleType string) (*record.Profile, error) {
	data, err := os.ReadFile(source)
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	index, err := p.SampleIndexByName(sampleType)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// The profiler's own buffers would top the heap profile of a frugal strategy.
	p.FilterSamplesByName(nil, regexp.MustCompile(`^runtime/pprof\.`), nil, nil)
	trimPaths(p)

	var trimmed bytes.Buffer
	target := filepath.Join(runDir, filepath.FromSlash(name))
	if err := errors.Join(p.Write(&trimmed), os.MkdirAll(filepath.Dir(target), 0o777)); err != nil {
		return nil, err
	}
	return &record.Profile{Path: name, Top: hottest(p, index)}, os.WriteFile(target, trimmed.Bytes(), 0o666)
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
