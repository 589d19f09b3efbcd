package child

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pkg/profile"
)

// The files that StartProfiles writes.
const (
	CPUProfile  = "cpu.pprof"
	HeapProfile = "mem.pprof"
)

// StartProfiles profiles this process until stop is called, into the folder dir.
func StartProfiles(dir string) (stop func() error, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	start := func(mode ...func(*profile.Profile)) interface{ Stop() } {
		// The shutdown hook would turn an interrupt into exit status 0.
		return profile.Start(append(mode, profile.ProfilePath(dir), profile.NoShutdownHook, profile.Quiet)...)
	}
	cpu := start(profile.CPUProfile)
	return func() error {
		cpu.Stop()
		// The package takes one profile at a time, but the runtime has sampled
		// allocations all along, at its own rate. A collection publishes them.
		runtime.GC()
		start(profile.MemProfileRate(runtime.MemProfileRate), profile.MemProfileAllocs).Stop()
		return cmp.Or(checkWhole(filepath.Join(dir, CPUProfile)), checkWhole(filepath.Join(dir, HeapProfile)))
	}, nil
}

// checkWhole reads a profile back, since the profiler does not report a failed write.
func checkWhole(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := gzip.NewReader(file)
	if err == nil {
		_, err = io.Copy(io.Discard, data)
	}
	if err != nil {
		return fmt.Errorf("%s was cut short; is the disk full?", path)
	}
	return nil
}
