package blocks

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

func isZip(name string) bool { return hasSuffixFold(name, ".zip") }

// A zipArchive is open only while it is being read, so a list may hold any number and needs no closing.
type zipArchive struct {
	source Source

	mu    sync.Mutex
	users int
	file  RandomAccess
}

type zipMember struct {
	archive *zipArchive
	file    *zip.File
}

func (a *zipArchive) acquire() (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.users == 0 {
		if a.file, err = a.source.OpenAt(context.Background()); err != nil {
			return err
		}
	}
	a.users++
	return nil
}

func (a *zipArchive) release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.users--; a.users == 0 {
		_ = a.file.Close()
	}
}

func (a *zipArchive) ReadAt(p []byte, offset int64) (int, error) { return a.file.ReadAt(p, offset) }

// addZip appends the inputs in an archive, at any depth.
func (l *List) addZip(source Source, options ListOptions) error {
	archive := &zipArchive{source: source}
	if err := archive.acquire(); err != nil {
		return err
	}
	defer archive.release()
	size, _, err := source.Stat()
	if err != nil {
		return err
	}
	index, err := zip.NewReader(archive, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is extracted, so any name will do.
		return fmt.Errorf("%s is cut off or damaged (%w); copy it again", source.Name, err)
	}
	index.RegisterDecompressor(zip.Deflate, flate.NewReader)
	index.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	folder, chosen := source.Name+string(filepath.Separator), selection{list: l, options: options}
	for _, file := range index.File {
		if file.Name == "[Content_Types].xml" {
			return binaryError(source.Name, excelWorkbook)
		}
		if !file.FileInfo().IsDir() {
			chosen.offer(origin{folder: folder, source: Source{member: &zipMember{archive, file}}.within(source)}, file.Name)
		}
	}
	return chosen.finish(folder)
}

func (in *Input) openMember(m *zipMember) (io.Reader, error) {
	const encrypted = 1 // a bit of the flags
	if m.file.Flags&encrypted != 0 {
		return nil, fmt.Errorf("%s is encrypted; unzip it first", in.Name)
	}
	if err := m.archive.acquire(); err != nil {
		return nil, err
	}
	in.closers = append(in.closers, m.archive.release)
	text, err := m.file.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; unzip it first", in.Name, err)
	}
	in.closers = append(in.closers, func() { _ = text.Close() })
	return text, nil
}
