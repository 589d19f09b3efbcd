// copy=mmap: map each file and write from the mapping. That saves one copy, but
// building and tearing down page tables costs more than a small file's copy does.

package merge

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"

	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
	"github.com/bulkbench/bulkbench/strategies/option"
)

func copyMapped(a *appender) copier {
	a.headSize = 0
	return func(body *form.Body) error {
		file := body.File
		mapping, err := mmap.MapRegion(file.OS(), int(body.End), mmap.RDONLY, 0, 0)
		if err != nil {
			return option.Errorf("mapping %s: %w; try %v", file.Path(), err, option.Name("Strategy").To("copy=blocks"))
		}
		err = writeMapped(a, body, mapping)
		// What a file loses from its last page reads as zeros, with no fault to tell of it.
		return cmp.Or(file.CheckSize(), err, mapping.Unmap())
	}
}

func writeMapped(a *appender, body *form.Body, mapping []byte) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if _, fault := r.(interface{ Addr() uintptr }); fault {
			err = fmt.Errorf("%s could not be read where it is mapped", body.File.Path())
		} else if r != nil {
			panic(r)
		}
	}()
	if err := a.Flush(); err != nil {
		return err
	}
	for start := body.Start; ; start = body.Start {
		more, err := body.CheckMapped(mapping, blockSize)
		if err == nil {
			_, err = a.job.out.Write(mapping[start:body.Start])
		}
		if err != nil || !more {
			a.WriteString(body.MissingLineEnd)
			return err
		}
	}
}
