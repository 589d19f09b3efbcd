package datagen

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Cache keeps fixtures between runs. Any number of processes may share one.
type Cache struct {
	// Dir is the data folder. Empty means bulkbench in the user's cache folder.
	Dir string
}

// Fixture is a generated input, whole and synced. It cannot be cleaned away until it is closed.
type Fixture struct {
	// ID is the same for the same data on any machine.
	ID string
	// Path is the file or folder. It is absolute.
	Path    string
	Answers Answers
	// Bytes and Files count what is under Path.
	Bytes, Files, Rows int64

	entry *entry
}

// manifest is stored with each fixture.
type manifest struct {
	Spec          json.RawMessage
	Rows          int64
	Data, Answers contents
}

const (
	manifestName = "fixture.json"
	answersName  = "answers"
)

// ID names the data that spec describes.
func ID(spec Spec) string {
	info := spec.Info()
	sum := sha256.Sum256(fmt.Appendf(nil, "%T %d %s", spec, info.Version, settings(spec)))
	return fmt.Sprintf("%s-%x", info.Name, sum[:idBytes])
}

func settings(spec Spec) []byte {
	text, err := json.Marshal(spec)
	if err != nil {
		panic(fmt.Sprintf("datagen: %T is not plain settings: %v", spec, err))
	}
	return text
}

// Get returns the fixture, making it first if it is missing or has been changed.
func (c Cache) Get(ctx context.Context, spec Spec) (*Fixture, error) {
	e, err := c.acquire(ctx, ID(spec))
	if err != nil {
		return nil, err
	}
	var fixture *Fixture
	err = e.exclusively(ctx, func() (err error) {
		if fixture, err = load(e.dir, spec); err == nil {
			return nil
		}
		if err = e.rebuild(func(dir string) error { return build(ctx, dir, spec) }); err == nil {
			fixture, err = load(e.dir, spec)
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("generate %s: %w", spec.Info().Name, err), e.discard())
	}
	fixture.entry = e
	return fixture, nil
}

// Close says that the fixture is no longer in use. It stays in the cache.
func (f *Fixture) Close() error { return f.entry.use.Close() }

// Remove closes the fixture and frees its disk, unless another run is using it.
func (f *Fixture) Remove() error { return f.entry.discard() }

func load(dir string, spec Spec) (*Fixture, error) {
	text, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return nil, err
	}
	var stored manifest
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, err
	}
	found, err := describe(dir, spec)
	if err != nil {
		return nil, err
	}
	if found.Data != stored.Data || found.Answers != stored.Answers {
		return nil, fmt.Errorf("%s has been changed", dir)
	}
	return &Fixture{
		ID:      filepath.Base(dir),
		Path:    filepath.Join(dir, spec.Info().Name),
		Answers: Answers(filepath.Join(dir, answersName)),
		Bytes:   stored.Data.Bytes,
		Files:   stored.Data.Files,
		Rows:    stored.Rows,
	}, nil
}

func describe(dir string, spec Spec) (manifest, error) {
	data, dataErr := contentsOf(filepath.Join(dir, spec.Info().Name))
	answers, answersErr := contentsOf(filepath.Join(dir, answersName))
	return manifest{Spec: settings(spec), Data: data, Answers: answers}, errors.Join(dataErr, answersErr)
}

func build(ctx context.Context, dir string, spec Spec) error {
	if err := CheckDisk(dir, spec.Info().Bytes); err != nil {
		return err
	}
	answers := filepath.Join(dir, answersName)
	if err := os.Mkdir(answers, 0o777); err != nil {
		return err
	}
	rows, err := Generate(ctx, spec, filepath.Join(dir, spec.Info().Name), Answers(answers))
	if err != nil {
		return err
	}
	m, err := describe(dir, spec)
	if err != nil {
		return err
	}
	m.Rows = rows
	return saveFile(filepath.Join(dir, manifestName), func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
}

// Generate writes and syncs a fixture at path, outside any cache, and returns the number of rows.
func Generate(ctx context.Context, spec Spec, path string, answers Answers) (rows int64, err error) {
	switch spec := spec.(type) {
	case File:
		err = saveFile(path, func(w io.Writer) (err error) {
			rows, err = spec.WriteFile(ctx, w, answers)
			return err
		})
		return rows, err
	case Tree:
		if err := os.MkdirAll(path, 0o777); err != nil {
			return 0, err
		}
		if rows, err = spec.WriteTree(ctx, path, answers); err != nil {
			return 0, err
		}
		return rows, syncTree(path)
	default:
		return 0, fmt.Errorf("%T is neither a File nor a Tree", spec)
	}
}
