package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// The names of the records inside a run's folder.
const (
	FileName       = "run.json"
	BenchmarksName = "bench.txt"
	// BaseName holds the other program's samples in a run with --against, under the names of bench.txt.
	BaseName = "base.txt"
)

// Read loads the run recorded in dir.
func Read(dir string) (*Run, error) {
	path := filepath.Join(dir, FileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; name a folder that 'bench all' or 'bench run' wrote", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	var run Run
	if err := json.Unmarshal(data, &run); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	switch {
	case run.Format < 1:
		return nil, fmt.Errorf("%s is not the record of a run: it has no format version", path)
	case run.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this bench reads up to %d; use a newer one", path, run.Format, Format)
	}
	if err := run.validate(); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return &run, nil
}

// Save writes run.json, bench.txt and any base.txt into dir, which must exist. Each is replaced whole or not at all.
func (r *Run) Save(dir string) error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	var benchmarks, base bytes.Buffer
	if err := errors.Join(r.writeBenchmarks(&benchmarks, false), r.writeBenchmarks(&base, true)); err != nil {
		return err
	}
	if r.Base != "" {
		if err := replace(dir, BaseName, base.Bytes()); err != nil {
			return err
		}
	}
	if err := replace(dir, FileName, append(data, '\n')); err != nil {
		return err
	}
	return replace(dir, BenchmarksName, benchmarks.Bytes())
}

// replace stages the file under a fixed name, so that the next save takes over what kill -9 left.
func replace(dir, name string, data []byte) error {
	staged := filepath.Join(dir, "."+name+".new")
	file, err := os.Create(staged)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(staged))
	}
	return os.Rename(staged, filepath.Join(dir, name))
}
