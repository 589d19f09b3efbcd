package child

import (
	"os"
	"runtime"

	"github.com/pkg/profile"
)

// The files that StartProfiles writes.
const (
	CPUProfile  = "cpu.pprof"
	HeapProfile = "mem.pprof"
)

// StartProfiles profiles this process until stop is called, into the folder dir.
func StartProfiles(dir string) (stop func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	start := func(mode ...func(*profile.Profile)) interface{ Stop() } {
		// The shutdown hook would turn an interrupt into exit status 0.
		return profile.Start(append(mode, profile.ProfilePath(dir), profile.NoShutdownHook, profile.Quiet)...)
	}
	cpu := start(profile.CPUProfile)
	return func() {
		cpu.Stop()
		// The package takes one profile at a time, but the runtime has sampled
		// allocations all along, at its own rate. A collection publishes them.
		runtime.GC()
		start(profile.MemProfileRate(runtime.MemProfileRate), profile.MemProfileAllocs).Stop()
	}, nil
}
