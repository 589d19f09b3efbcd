package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestGroupingKeepsToItsCap(t *testing.T) {
	skipUnderRaceDetector(t)
	const limit = 64_000_000
	input := []byte("key,value\n")
	for i := range 1_500_000 {
		input = fmt.Appendf(input, "customer-%012d,%d.5\n", i, i%1000)
	}
	for _, task := range [][]string{{"groupby", "-", "--key", "key", "--agg", "sum:value"}, {"groupmax", "-", "--key", "key", "--value", "value"}} {
		for _, args := range [][]string{{}, {"--workers", "64", "--top", "400000"}, {"--strategy", "table=private"}} {
			if peak := peakOf(t, input, slices.Concat(task, args, []string{"--memory", "64MB"})...); peak > limit {
				t.Errorf("%v %v: the peak was %d bytes", task, args, peak)
			}
		}
		if peak := peakOf(t, input, task...); peak <= limit {
			t.Errorf("%v needs only %d bytes without the cap, so the input does not test that", task, peak)
		}
	}
}

func TestGroupmaxDoesNotHoldAFileOfLongRows(t *testing.T) {
	skipUnderRaceDetector(t)
	const rows, length = 500, 600 << 10
	input := []byte("key,value,note\n")
	for i := range rows {
		input = fmt.Appendf(input, "%d,%d,%s\n", i%2, i, bytes.Repeat([]byte("n"), length))
	}
	path := filepath.Join(t.TempDir(), "long.csv")
	if err := os.WriteFile(path, input, 0o600); err != nil {
		t.Fatal(err)
	}
	if peak := peakOf(t, nil, "groupmax", path, "--key", "key", "--value", "value", "--workers", "2"); peak > rows*length/2 {
		t.Errorf("the peak was %d bytes", peak)
	}
}
