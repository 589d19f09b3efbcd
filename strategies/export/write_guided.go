// write=guided: as write=direct, but the deflate encoder is told where each value lies, so it finds
// the markup and repeated values without searching. The cost is an encoder of our own, which
// gains little when cells hold long prose.

package export

import (
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx/guided"
)

func startGuided(l *layout) workbookFunc {
	return newSheetWriter(l, func() xlsx.Compressor { return new(guided.Encoder) }).write
}
