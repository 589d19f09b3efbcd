package blocks

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// RandomAccess is an open input that can be read at any offset, by several goroutines at once.
type RandomAccess interface {
	io.ReaderAt
	io.Closer
}

// An Object is an input that is kept elsewhere than in a file, such as in an object store.
type Object interface {
	Size() int64
	// Version changes whenever the content does.
	Version() string
	// Open's context also governs the reads.
	Open(ctx context.Context) (RandomAccess, error)
}

// Remote is one object. A zip archive stands for its files.
func Remote(name string, object Object) Source { return Source{Name: name, object: &object} }

// RemoteFolder stands for objects as a folder does for its files. Each is named folder and then its key.
func RemoteFolder(name, folder string, objects map[string]Object) Source {
	return Source{Name: name, remote: &remoteFolder{folder, objects}}
}

type remoteFolder struct {
	name    string
	objects map[string]Object
}

func (l *List) addRemoteFolder(source Source, options ListOptions) error {
	chosen := selection{list: l, options: options}
	for key, object := range source.remote.objects {
		chosen.offer(origin{folder: source.remote.name, source: Remote("", object).within(source)}, key)
	}
	return chosen.finish(source.remote.name)
}

// OpenAt opens the bytes of one file or object as they are stored.
func (s Source) OpenAt(ctx context.Context) (RandomAccess, error) {
	if s.object != nil {
		return (*s.object).Open(ctx)
	}
	file, err := os.Open(s.Name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat returns the stored size of one input, and a text that changes whenever its content does.
func (s Source) Stat() (size int64, version string, err error) {
	switch {
	case s.object != nil:
		return (*s.object).Size(), (*s.object).Version(), nil
	case s.member != nil:
		return int64(s.member.file.CompressedSize64), fmt.Sprintf("%08x", s.member.file.CRC32), nil
	case !s.IsPath():
		return 0, "", fmt.Errorf("%s is not one stored input", s.Name)
	}
	info, err := os.Stat(s.Name)
	if err != nil {
		return 0, "", err
	}
	return info.Size(), strconv.FormatInt(info.ModTime().UnixNano(), 10), nil
}

func (in *Input) openObject(ctx context.Context, object Object) error {
	file, err := object.Open(ctx)
	if err != nil {
		return err
	}
	in.file, in.closers = file, append(in.closers, func() { _ = file.Close() })
	in.narrow(0, object.Size())
	return nil
}

// isRemote reports whether a listed name is that of an object, in which ".." and links mean nothing.
func isRemote(name string) bool { return strings.Contains(name, "://") }
