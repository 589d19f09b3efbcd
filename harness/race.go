package harness

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
)

// Race returns a task with no strategies, in which only the user's commands run on the user's
// input. The first command's output is the reference. With unordered, its lines may come in any order.
func Race(unordered bool) Task {
	own := func(r Request) ([]Case, error) {
		open := func(context.Context, *Env, Params) (*Workload, error) {
			w := &Workload{Inputs: r.Inputs}
			if unordered {
				w.Answer = linesInAnyOrder(largestAnswer)
			}
			return w, nil
		}
		return []Case{{Name: "own", Budget: ownBudget, Open: open}}, nil
	}
	return Task{Name: "race", Summary: "your own commands on your own input", Own: own}
}

// linesInAnyOrder returns an [AnswerFunc] that sorts a file's lines. Above largest bytes it adds up their checksums instead.
func linesInAnyOrder(largest int64) AnswerFunc {
	return func(_ context.Context, output string) ([]byte, error) {
		file, err := os.Open(output)
		if err != nil {
			return nil, errors.New("it wrote no output")
		}
		defer file.Close()
		var (
			kept             [][]byte
			count, size, sum uint64
		)
		lines := bufio.NewScanner(file)
		lines.Buffer(nil, math.MaxInt)
		for lines.Scan() {
			hash := sha256.Sum256(lines.Bytes())
			count, size, sum = count+1, size+uint64(len(lines.Bytes()))+1, sum+binary.BigEndian.Uint64(hash[:])
			if size <= uint64(largest) {
				kept = append(kept, slices.Concat(lines.Bytes(), []byte("\n")))
			}
		}
		if size > uint64(largest) {
			return fmt.Appendf(nil, "%d lines with the checksum %x\n", count, sum), lines.Err()
		}
		slices.SortFunc(kept, bytes.Compare)
		return bytes.Join(kept, nil), lines.Err()
	}
}
