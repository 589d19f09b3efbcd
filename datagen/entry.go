package datagen

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// An entry is a folder in the cache, with up to two lock files beside it.
// The system drops a lock when its process dies, so none is ever stale.
type entry struct {
	dir string
	use *flock.Flock
}

const (
	useSuffix    = ".in-use" // locked shared by each user, and exclusively to remove the entry
	makingSuffix = ".making" // locked by the one process that may build it

	idBytes       = 8
	scratchPrefix = "scratch-"
	lockRetry     = 50 * time.Millisecond
)

func (c Cache) root() (string, error) {
	dir := c.Dir
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", option.Errorf("%w; name a folder with %v", err, option.Name("DataDir"))
		}
		dir = filepath.Join(cache, "bulkbench")
	}
	return filepath.Abs(filepath.Join(dir, "fixtures"))
}

// Root makes the folder that holds the fixtures, if need be, and returns its absolute path.
func (c Cache) Root() (string, error) {
	root, err := c.root()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return "", option.Errorf("%w; name another folder with %v", err, option.Name("DataDir"))
	}
	return root, nil
}

// acquire marks an entry as in use, whether or not it exists yet.
func (c Cache) acquire(ctx context.Context, id string) (*entry, error) {
	root, err := c.Root()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, id)
	for {
		use := flock.New(dir + useSuffix)
		if _, err := use.TryRLockContext(ctx, lockRetry); err != nil {
			return nil, err
		}
		if stillNamed(use) {
			return &entry{dir, use}, nil
		}
		if err := use.Close(); err != nil {
			return nil, err
		}
	}
}

// stillNamed reports whether a lock's file is still there. If the entry was
// removed between opening and locking it, the lock guards nothing.
func stillNamed(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// exclusively runs fn while no other process is building the entry.
func (e *entry) exclusively(ctx context.Context, fn func() error) error {
	making := flock.New(e.dir + makingSuffix)
	if _, err := making.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	return errors.Join(fn(), making.Close())
}

// rebuild replaces the entry's folder with one that fill has filled, whole or not at all.
func (e *entry) rebuild(fill func(dir string) error) error {
	if err := os.RemoveAll(e.dir); err != nil {
		return err
	}
	return outfile.WriteFolder(e.dir, fill)
}

// discard lets go of the entry, and removes it unless another process holds it.
func (e *entry) discard() error {
	if err := e.use.Close(); err != nil {
		return err
	}
	return remove(e.dir, new(Cleaned))
}

// Cleaned tells what [Cache.Clean] did.
type Cleaned struct {
	Removed, InUse int
	Bytes          int64
}

func remove(dir string, done *Cleaned) error {
	use := flock.New(dir + useSuffix)
	locked, err := use.TryLock()
	if err != nil {
		return err
	}
	if !locked || !stillNamed(use) {
		done.InUse++
		return use.Close()
	}
	for _, path := range []string{dir, dir + makingSuffix} {
		found, _ := contentsOf(path) // Only for the tally; most paths do not exist.
		if err := os.RemoveAll(path); err != nil {
			return errors.Join(err, use.Close())
		}
		done.Bytes += found.Bytes
	}
	done.Removed++
	_ = os.Remove(use.Path()) // Windows keeps a file that is open. It is empty, and is used again.
	return use.Close()
}

// Clean removes every fixture and scratch folder that no run is using, and nothing else.
func (c Cache) Clean() (Cleaned, error) { return c.clean(func(string) bool { return true }) }

func (c Cache) clean(chosen func(dir string) bool) (Cleaned, error) {
	var done Cleaned
	root, err := c.root()
	if err != nil {
		return done, err
	}
	outfile.Sweep(root)
	files, err := os.ReadDir(root)
	if errors.Is(err, fs.ErrNotExist) {
		return done, nil
	}
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), useSuffix); ok && isID(id) && chosen(filepath.Join(root, id)) {
			err = errors.Join(err, remove(filepath.Join(root, id), &done))
		}
	}
	return done, err
}

// temporary reports whether an entry is of no use once its process has gone.
func temporary(dir string) bool {
	_, err := os.Stat(dir)
	return err != nil || strings.HasPrefix(filepath.Base(dir), scratchPrefix)
}

func isID(name string) bool {
	sum, err := hex.DecodeString(name[strings.LastIndexByte(name, '-')+1:])
	return err == nil && len(sum) == idBytes
}

// Scratch makes an empty folder on the cache's disk, for a run's outputs and
// temporary files, and returns the function that removes it. It first removes
// what killed runs left: their own such folders, and unfinished fixtures.
func (c Cache) Scratch(ctx context.Context) (dir string, discard func() error, err error) {
	if _, err := c.clean(temporary); err != nil {
		return "", nil, err
	}
	id := make([]byte, idBytes)
	rand.Read(id)
	e, err := c.acquire(ctx, scratchPrefix+hex.EncodeToString(id))
	if err != nil {
		return "", nil, err
	}
	if err := os.Mkdir(e.dir, 0o777); err != nil {
		return "", nil, errors.Join(err, e.discard())
	}
	return e.dir, e.discard, nil
}
