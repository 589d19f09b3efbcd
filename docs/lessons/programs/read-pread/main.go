// This program counts a file's lines on every core, each reading at offsets of its own.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	const size = 1 << 20
	var next, lines atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			block := make([]byte, size)
			for n := size; n == size; {
				var err error
				n, err = file.ReadAt(block, next.Add(size)-size) // All cores copy at once.
				if err != nil && !errors.Is(err, io.EOF) {
					log.Fatal(err)
				}
				lines.Add(int64(bytes.Count(block[:n], []byte("\n"))))
			}
		})
	}
	workers.Wait()
	fmt.Println(lines.Load())
}
