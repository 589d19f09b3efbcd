// This program counts a file's lines with a producer that sends blocks to a pool of workers.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

const blockSize = 64 << 10

func main() {
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	blocks := make(chan []byte, runtime.GOMAXPROCS(0))
	var lines atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for block := range blocks { // A worker sleeps when the channel is empty.
				lines.Add(int64(bytes.Count(block, []byte("\n"))))
			}
		})
	}
	for block := range slices.Chunk(data, blockSize) {
		blocks <- block // The producer sleeps when it is full.
	}
	close(blocks)
	workers.Wait()
	fmt.Println(lines.Load())
}
