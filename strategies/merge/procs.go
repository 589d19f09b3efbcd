package merge

import (
	"runtime"
	"sync"
)

// A goroutine that waits for the disk keeps its place among GOMAXPROCS until the runtime notices, and a core
// idles meanwhile. That costs direct writes a quarter of their speed, so there are spare places while they last.
var spareProcs struct {
	sync.Mutex
	users, before int
}

// addSpareProcs raises GOMAXPROCS until every caller has called restore.
func addSpareProcs() (restore func()) {
	p := &spareProcs
	p.Lock()
	defer p.Unlock()
	if p.users++; p.users == 1 {
		p.before = runtime.GOMAXPROCS(0)
		runtime.GOMAXPROCS(4 * p.before)
	}
	return func() {
		p.Lock()
		defer p.Unlock()
		if p.users--; p.users > 0 {
			return
		}
		// Only the default goes on following a container's limit.
		if runtime.SetDefaultGOMAXPROCS(); runtime.GOMAXPROCS(0) != p.before {
			runtime.GOMAXPROCS(p.before)
		}
	}
}

// cores is GOMAXPROCS without the spare places.
func cores() int {
	p := &spareProcs
	p.Lock()
	defer p.Unlock()
	if p.users > 0 {
		return p.before
	}
	return runtime.GOMAXPROCS(0)
}
