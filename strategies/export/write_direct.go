// write=direct: write the sheet's XML ourselves and deflate it with klauspost/compress. With no
// cell objects and no reflection, most of the time goes to the compressor's search for repeats.

package export

import (
	"bytes"

	"github.com/klauspost/compress/flate"

	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx/guided"
)

// directLevel is a fast level that keeps files within about a quarter of excelize's size.
const directLevel = 2

func startDirect(l *layout) workbookFunc {
	return newSheetWriter(l, func() xlsx.Compressor {
		w, _ := flate.NewWriter(nil, directLevel) // fails only on a bad level
		return generalCompressor{w}
	}).write
}

type generalCompressor struct{ w *flate.Writer }

func (c generalCompressor) Append(dst, xml []byte, _ []guided.Field) []byte {
	out := bytes.NewBuffer(dst)
	c.w.Reset(out)
	// Writing to memory cannot fail. Flush ends on a byte boundary, without ending the stream.
	_, _ = c.w.Write(xml)
	_ = c.w.Flush()
	return out.Bytes()
}
