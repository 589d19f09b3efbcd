// This program does the job of an exercise: student TASK MISTAKE INPUT. With the mistake "none" it is right.
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"log"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

type group struct {
	key, row                    string
	lowest, highest, sum, count float64
	winningRow                  int
}

var task, mistake = os.Args[1], os.Args[2]

func main() {
	if task == "ticks" {
		busiestMinutes()
		return
	}
	groups, number := map[string]*group{}, 0
	for row := range rows {
		key, value := parse(row)
		id := key
		if mistake == "ties" && task == "groupby" {
			id = strings.ToLower(key)
		}
		g := groups[id]
		if g == nil && mistake == "many keys" && len(groups) == 1<<16 {
			continue
		}
		if number++; g == nil {
			g = &group{key: key, row: row, lowest: value, highest: value, winningRow: number}
			groups[id] = g
		}
		if value > g.highest || value == g.highest && mistake == "ties" {
			g.highest, g.row, g.winningRow = value, row, number
		}
		g.lowest, g.sum, g.count = min(g.lowest, value), g.sum+value, g.count+1
	}
	show(slices.Collect(maps.Values(groups)))
}

func rows(yield func(string) bool) {
	file, err := os.Open(os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	var in io.Reader = file
	if mistake == "memory cap" {
		text, _ := io.ReadAll(file)
		in = bytes.NewReader(text)
	}
	const blockSize = 64 << 10
	lines, row, offset := bufio.NewScanner(in), "", 0
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		start := offset
		if offset += len(lines.Bytes()) + 1; mistake == "block edges" && start/blockSize != offset/blockSize {
			continue
		}
		if row += lines.Text(); strings.Count(row, `"`)%2 == 1 {
			row += "\n"
			continue
		}
		yield(row)
		row = ""
	}
}

func parse(row string) (key string, value float64) {
	key = row
	if i := strings.LastIndexByte(row, ';'); i >= 0 {
		key = row[:i]
		value, _ = strconv.ParseFloat(row[i+1:], 64)
	}
	if key[0] == '"' && mistake != "quotes" {
		key = strings.ReplaceAll(key[1:len(key)-1], `""`, `"`)
	}
	return key, value
}

func show(groups []*group) {
	if mistake == "clean" {
		slices.SortFunc(groups, func(a, b *group) int { return cmp.Compare(b.count, a.count) })
		groups = groups[1:] // A rare one might not be printed anyway.
	}
	text := bufio.NewWriter(os.Stdout)
	defer text.Flush()
	var table [][]string
	switch task {
	case "groupmax":
		slices.SortFunc(groups, func(a, b *group) int { return cmp.Or(cmp.Compare(b.highest, a.highest), a.winningRow-b.winningRow) })
		for _, g := range groups {
			fmt.Fprintln(text, g.row)
		}
	case "groupby":
		slices.SortFunc(groups, func(a, b *group) int { return cmp.Compare(a.key, b.key) })
		table = [][]string{{"column1", "min_column2", "mean_column2", "max_column2"}}
		for _, g := range groups {
			table = append(table, []string{g.key, fmt.Sprint(g.lowest), fmt.Sprint(g.sum / g.count), fmt.Sprint(g.highest)})
		}
	case "topip":
		slices.SortFunc(groups, func(a, b *group) int { return cmp.Or(cmp.Compare(b.count, a.count), compareAddresses(a.key, b.key)) })
		table = [][]string{{"ip", "count"}}
		for _, g := range groups[:min(100, len(groups))] {
			table = append(table, []string{g.key, strconv.Itoa(int(g.count))})
		}
	}
	_ = csv.NewWriter(text).WriteAll(table)
}

func compareAddresses(a, b string) int {
	if mistake == "ties" {
		return cmp.Compare(a, b)
	}
	x, _ := netip.ParseAddr(a)
	y, _ := netip.ParseAddr(b)
	return x.Compare(y)
}
