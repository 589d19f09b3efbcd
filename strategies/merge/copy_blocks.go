// copy=blocks: read a block, and write it. No row is taken apart,
// but each byte is copied out of the kernel and back in.

package merge

import "github.com/bulkbench/bulkbench/strategies/merge/internal/form"

func copyBlocks(a *appender) copier {
	return func(body *form.Body) error {
		return body.Blocks(func(rows []byte) error {
			_, err := a.Write(rows)
			return err
		})
	}
}
