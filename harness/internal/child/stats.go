// Package child is the side of the harness that runs inside `bench do`: it
// takes profiles, and hands back what only that process knows.
package child

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/procmem"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Stats is the content of the file that --stats names.
type Stats struct {
	// Declined is "over memory" or "unavailable" if the job stopped for that reason.
	Declined record.Outcome `json:"declined,omitempty"`
	// Strategy is the full name of the strategy that really ran, if the task says.
	Strategy  string   `json:"strategy,omitempty"`
	Rows      int64    `json:"rows"`
	TempBytes int64    `json:"tempBytes"`
	Notes     []string `json:"notes,omitempty"`

	Phases *record.Phases `json:"phases,omitempty"`

	PeakRSS int64 `json:"peakRSS"`
	// Anon and Mapped are what was resident at the end.
	Anon       int64         `json:"anon"`
	Mapped     int64         `json:"mapped"`
	ReadBytes  int64         `json:"readBytes"`
	AllocBytes int64         `json:"allocBytes"`
	Allocs     int64         `json:"allocs"`
	GCs        int64         `json:"gcs"`
	GCPause    time.Duration `json:"gcPause"`
}

// Reserve makes sure, before a job starts, that Save can write to path and will destroy nothing there but earlier stats.
func Reserve(path string) error {
	const largest = 1 << 20
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular() && !info.IsDir():
		return nil // Opening a pipe would wait for its reader.
	case info.IsDir() || info.Size() > largest || info.Size() > 0 && !holdsStats(path):
		return fmt.Errorf("%s holds something else; name another file to write", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

func holdsStats(path string) bool {
	earlier, err := ReadStats(path)
	return err == nil && earlier.Allocs > 0
}

// Save fills in the figures of this process and writes the file.
func (s Stats) Save(path string) error {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	s.AllocBytes, s.Allocs = int64(heap.TotalAlloc), int64(heap.Mallocs)
	s.GCs, s.GCPause = int64(heap.NumGC), time.Duration(heap.PauseTotalNs)
	s.ReadBytes = procmem.BytesRead()
	memory := procmem.Of(os.Getpid())
	s.PeakRSS, s.Anon, s.Mapped = memory.Peak, memory.Anon, memory.Mapped

	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o666)
}

// ReadStats loads a file that Save wrote.
func ReadStats(path string) (Stats, error) {
	var s Stats
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}
