package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report"
)

// resultsDir holds the runs that are given no --out, each named after the time it began.
const resultsDir = "bench-results"

// claimRunFolder makes the folder for a new run, and returns its path.
func claimRunFolder(dir string, force bool) (string, error) {
	if dir == "" {
		return newRunFolder()
	}
	reports := report.In(dir)
	for _, path := range []string{filepath.Join(dir, record.FileName), filepath.Join(dir, record.BenchmarksName), reports.Markdown, reports.HTML} {
		if _, err := os.Lstat(path); err == nil && !force {
			return "", fmt.Errorf("%s already exists; use --resume to finish that run, --force to replace it, or another --out", path)
		}
	}
	if old, err := record.Read(dir); err == nil {
		harness.RemoveProfiles(dir, old)
		// Should the new run stop early, the old reports must not pass for its own. They may not exist.
		_, _, _ = os.Remove(reports.Markdown), os.Remove(reports.HTML), os.Remove(filepath.Join(dir, record.BaseName))
	}
	return dir, os.MkdirAll(dir, 0o777)
}

func newRunFolder() (string, error) {
	if err := os.MkdirAll(resultsDir, 0o777); err != nil {
		return "", fmt.Errorf("%w; name a folder for the results with --out", err)
	}
	for at := time.Now(); ; at = at.Add(time.Second) {
		dir := filepath.Join(resultsDir, at.Format("2006-01-02-150405"))
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// discardRun removes the records of a run that measured nothing, and its folder if that leaves it empty.
func discardRun(dir string) {
	for _, name := range []string{record.FileName, record.BenchmarksName, record.BaseName, ""} {
		_ = os.Remove(filepath.Join(dir, name)) // What stays does no harm.
	}
}

// runToResume loads the run in dir or, if that is empty, the latest partial one in resultsDir.
func runToResume(dir string) (string, *record.Run, error) {
	if dir != "" {
		run, err := record.Read(dir)
		return dir, run, err
	}
	entries, _ := os.ReadDir(resultsDir) // Without the folder there is no run either.
	for _, entry := range slices.Backward(entries) {
		dir := filepath.Join(resultsDir, entry.Name())
		if run, err := record.Read(dir); err == nil && !run.Complete {
			return dir, run, nil
		}
	}
	return "", nil, fmt.Errorf("there is no partial run in %s; name its folder with --out", resultsDir)
}

// takeTurn waits until no other run is timing in the data folder, since two at once would spoil each other's figures.
func takeTurn(ctx context.Context, cache datagen.Cache, stderr io.Writer) (unlock func(), err error) {
	root, err := cache.Root()
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(root, "timing.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(stderr, "bench: waiting for another run that uses this data folder to finish")
		_, err = lock.TryLockContext(ctx, 250*time.Millisecond)
	}
	return func() { _ = lock.Close() }, err // The lock ends with the process in any case.
}
