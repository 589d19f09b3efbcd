package child

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/pkg/profile"
)

// The files that StartProfiles writes.
const (
	CPUProfile   = "cpu.pprof"
	HeapProfile  = "mem.pprof"
	MutexProfile = "mutex.pprof"
	BlockProfile = "block.pprof"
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
	// Both are sampled thinly, so as to leave the CPU profile as it would be.
	runtime.SetMutexProfileFraction(10)
	runtime.SetBlockProfileRate(int(100 * time.Microsecond))
	cpu := start(profile.CPUProfile)
	return func() error {
		cpu.Stop()
		// The package takes one profile at a time, but the runtime has sampled
		// allocations all along, at its own rate. A collection publishes them.
		runtime.GC()
		start(profile.MemProfileRate(runtime.MemProfileRate), profile.MemProfileAllocs).Stop()
		start(profile.MutexProfile).Stop()
		start(profile.BlockProfile).Stop()
		var err error
		for _, name := range []string{CPUProfile, HeapProfile, MutexProfile, BlockProfile} {
			err = cmp.Or(err, checkWhole(filepath.Join(dir, name)))
		}
		return err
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
