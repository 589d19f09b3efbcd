package shard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// A Store is a folder of partial results that all shards can reach.
type Store interface {
	// String names it in messages.
	String() string
	// Names lists its files. A store that nothing has written to has none.
	Names(ctx context.Context) ([]string, error)
	Open(ctx context.Context, name string) (file blocks.RandomAccess, size int64, err error)
	// Write makes or replaces a file, which appears whole or not at all.
	Write(ctx context.Context, name string, write func(io.Writer) error) error
}

// Dir is a [Store] in a file system.
type Dir string

func (d Dir) String() string { return string(d) }

// Names implements [Store].
func (d Dir) Names(context.Context) (names []string, err error) {
	entries, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// Open implements [Store].
func (d Dir) Open(_ context.Context, name string) (blocks.RandomAccess, int64, error) {
	file, err := os.Open(filepath.Join(string(d), name))
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// Write implements [Store].
func (d Dir) Write(_ context.Context, name string, write func(io.Writer) error) error {
	out, err := outfile.Create(filepath.Join(string(d), name), true)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := write(out); err != nil {
		return err
	}
	return out.Commit()
}

func (s Shard) fileName() string { return fmt.Sprintf("shard-%d-of-%d.partial", s.Index, s.Count) }

// storedShards lists the shards that have a file in the store.
func storedShards(ctx context.Context, store Store) (shards []Shard, err error) {
	names, err := store.Names(ctx)
	for _, name := range names {
		var s Shard
		if _, err := fmt.Sscanf(name, "shard-%d-of-%d.partial", &s.Index, &s.Count); err == nil && s.fileName() == name && s.Validate() == nil {
			shards = append(shards, s)
		}
	}
	return shards, err
}
