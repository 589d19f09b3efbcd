// This program counts a file's lines on every core, in the page cache itself.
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

	"github.com/edsrzf/mmap-go"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0) // Nothing is read yet. An empty file is refused.
	if err != nil {
		log.Fatal(err)
	}
	var lines atomic.Int64
	var workers sync.WaitGroup
	for part := range slices.Chunk(data, len(data)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			lines.Add(int64(bytes.Count(part, []byte("\n")))) // Touching a new page is a fault.
		})
	}
	workers.Wait()
	fmt.Println(lines.Load())
}
