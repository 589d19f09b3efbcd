// A starter for `bench check topip`: it counts addresses, after reading the whole file into memory.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	counts := map[netip.Addr]int{}
	for line := range strings.Lines(string(text)) {
		address, err := netip.ParseAddr(strings.Trim(line, "\"\n"))
		if err != nil {
			log.Fatal(err)
		}
		counts[address]++
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b netip.Addr) int { return cmp.Or(counts[b]-counts[a], a.Compare(b)) })
	fmt.Println("ip,count")
	for _, address := range ranked[:min(100, len(ranked))] {
		fmt.Printf("%s,%d\n", address, counts[address])
	}
}
