// This program counts a file's words in 32 maps with a lock each, and prints the count of one.
package main

import (
	"fmt"
	"hash/maphash"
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
	var counts [32]map[string]int
	var locks [32]sync.Mutex
	for i := range counts {
		counts[i] = map[string]int{}
	}
	var workers sync.WaitGroup
	seed := maphash.MakeSeed()
	for part := range slices.Chunk(words, len(words)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for _, word := range part {
				i := maphash.String(seed, word) % 32
				locks[i].Lock() // Two workers seldom want the same lock.
				counts[i][word]++
				locks[i].Unlock()
			}
		})
	}
	workers.Wait()
	fmt.Println(counts[maphash.String(seed, os.Args[2])%32][os.Args[2]])
}
