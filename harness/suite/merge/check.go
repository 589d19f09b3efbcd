package merge

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/harness"
)

// checksums lists the merged files as [datagen.MergedAnswer] does. Loose leaves
// out quotes, carriage returns and blank lines, which a tool that parses may change.
func checksums(loose bool) harness.AnswerFunc {
	return func(ctx context.Context, output string) (answer []byte, err error) {
		buffer := make([]byte, 1<<20)
		err = filepath.WalkDir(output, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return errors.Join(err, ctx.Err())
			}
			name, err := filepath.Rel(output, path)
			if err != nil {
				return err
			}
			size, crc, err := checksum(path, loose, buffer)
			answer = fmt.Appendf(answer, "%s %d %08x\n", filepath.ToSlash(name), size, crc)
			return err
		})
		return answer, err
	}
}

func checksum(path string, loose bool, buffer []byte) (size int64, crc uint32, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	for last := byte('\n'); ; {
		n, err := file.Read(buffer)
		if errors.Is(err, io.EOF) {
			return size, crc, nil
		} else if err != nil {
			return 0, 0, err
		}
		text := buffer[:n]
		if loose {
			text = text[:0]
			for _, c := range buffer[:n] {
				if c != '"' && c != '\r' && (c != '\n' || last != '\n') {
					text, last = append(text, c), c
				}
			}
		}
		size, crc = size+int64(len(text)), crc32.Update(crc, crc32.IEEETable, text)
	}
}
