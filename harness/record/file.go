package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// FileName is the name of the record inside a run's folder.
const FileName = "run.json"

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
	return &run, nil
}

// Save writes the run into dir, which must exist.
func (r *Run) Save(dir string) error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, FileName), append(data, '\n'), 0o666)
}
