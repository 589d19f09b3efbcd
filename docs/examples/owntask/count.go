package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

type counter func(io.Reader) (lines int64, err error)

var count = axis.Of[counter]{Name: "count", Values: []axis.Value[counter]{
	{Name: "scanner", Impl: countByLine},
	{Name: "chunks", Impl: countByChunk},
}}

var strategies = axis.Space{
	Axes:   []axis.Axis{count},
	Best:   "count=chunks",
	Ladder: []string{"count=scanner", "count=chunks"},
}

// countByLine stops at every line.
func countByLine(r io.Reader) (lines int64, err error) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, math.MaxInt)
	for scanner.Scan() {
		lines++
	}
	return lines, scanner.Err()
}

// countByChunk counts the line feeds of many lines at once.
func countByChunk(r io.Reader) (lines int64, err error) {
	chunk, last := make([]byte, 256<<10), byte('\n')
	for err == nil {
		var n int
		if n, err = r.Read(chunk); n > 0 {
			lines += int64(bytes.Count(chunk[:n], []byte("\n")))
			last = chunk[n-1]
		}
	}
	if last != '\n' {
		lines++
	}
	if errors.Is(err, io.EOF) {
		return lines, nil
	}
	return 0, err
}
