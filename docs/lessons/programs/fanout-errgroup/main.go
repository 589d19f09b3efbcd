// This program counts a file's lines with workers that each take their own next block.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const blockSize = 64 << 10

func main() {
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var next, lines atomic.Int64
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			for {
				start := int(next.Add(blockSize) - blockSize) // Nobody sleeps, and nobody is woken.
				if start >= len(data) {
					return nil
				}
				block := data[start:min(start+blockSize, len(data))]
				lines.Add(int64(bytes.Count(block, []byte("\n"))))
			}
		})
	}
	if err := workers.Wait(); err != nil { // In a job that can fail, this is the first error of any worker.
		log.Fatal(err)
	}
	fmt.Println(lines.Load())
}
