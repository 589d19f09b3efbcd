// This program counts a file's words in one map behind one lock, and prints the count of one.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	words := strings.Fields(string(text))
	counts := map[string]int{}
	var mu sync.Mutex
	var workers sync.WaitGroup
	for part := range slices.Chunk(words, len(words)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for _, word := range part {
				mu.Lock() // Every worker waits for this one lock.
				counts[word]++
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	fmt.Println(counts[os.Args[2]])
}
