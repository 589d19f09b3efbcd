package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/bulkbench/bulkbench/datagen"
)

// numbers is a fixture of random numbers, one a line. Its fields identify it in the cache.
type numbers struct {
	Size datagen.Size
	Seed uint64
}

func (n numbers) Info() datagen.Info {
	const longestLine = 11
	return datagen.Info{Name: "numbers.txt", Version: 1, Bytes: max(n.Size.Bytes, n.Size.Rows*longestLine)}
}

// WriteFile counts the rows as it writes them, so the right answer shares no code with the strategies.
func (n numbers) WriteFile(ctx context.Context, w io.Writer, _ datagen.Answers) (rows int64, err error) {
	random, out := rand.New(rand.NewPCG(n.Seed, 0)), bufio.NewWriter(w)
	for size := int64(0); size < n.Size.Bytes || rows < n.Size.Rows; rows++ {
		length, err := fmt.Fprintln(out, random.Uint32())
		if err != nil {
			return 0, err
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		size += int64(length)
	}
	return rows, out.Flush()
}
