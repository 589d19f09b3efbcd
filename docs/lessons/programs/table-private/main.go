// This program counts a file's words in a map for each worker, and prints the count of one.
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
			own := map[string]int{}
			for _, word := range part {
				own[word]++
			}
			mu.Lock() // The only lock is taken once, to merge.
			defer mu.Unlock()
			for word, n := range own {
				counts[word] += n
			}
		})
	}
	workers.Wait()
	fmt.Println(counts[os.Args[2]])
}
