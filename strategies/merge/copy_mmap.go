// copy=mmap: map each file and write from the mapping. That saves one copy, but
// building and tearing down page tables costs more than a small file's copy does.

package merge

import (
	"bufio"
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/edsrzf/mmap-go"
)

func copyMapped(m *merger, w *bufio.Writer) copier {
	return func(in *input, body span, lineEnd string) error {
		if err := w.Flush(); err != nil {
			return err
		}
		mapping, err := mmap.MapRegion(in.file(), int(body.end), mmap.RDONLY, 0, 0)
		if err != nil {
			return fmt.Errorf("mapping %s: %w (try --strategy copy=blocks)", in.path(), err)
		}
		err = writeMapped(m.out, in, mapping[body.start:])
		w.WriteString(lineEnd)
		// What a file loses from its last page reads as zeros, with no fault to tell of it.
		return cmp.Or(in.checkSize(), err, mapping.Unmap())
	}
}

func writeMapped(out *output, in *input, mapped []byte) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if _, fault := r.(interface{ Addr() uintptr }); fault {
			err = fmt.Errorf("%s could not be read where it is mapped", in.path())
		} else if r != nil {
			panic(r)
		}
	}()
	for piece := range slices.Chunk(mapped, writebackStep) {
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
