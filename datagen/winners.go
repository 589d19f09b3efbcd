package datagen

import (
	"bufio"
	"bytes"
	"cmp"
	"slices"
)

// GroupmaxAnswer names the answer that holds what `bench do groupmax` prints.
const GroupmaxAnswer = "groupmax.csv"

// winners works out groupmax's answer. It holds one entry for each key number.
type winners []winner

type winner struct {
	value int
	// number counts rows from 1, so that 0 is a key not yet seen.
	number int64
}

func (ws winners) see(key, value int, number int64) {
	if w := &ws[key]; w.number == 0 || value > w.value {
		*w = winner{value, number}
	}
}

// saveWinners makes the winning rows again from their numbers, so that none had to be kept.
func saveWinners[T any](answers Answers, ws winners, s Stream[T]) error {
	ws = slices.DeleteFunc(ws, func(w winner) bool { return w.number == 0 })
	slices.SortFunc(ws, func(a, b winner) int {
		return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.number, b.number))
	})
	return answers.Save(GroupmaxAnswer, func(out *bufio.Writer) error {
		writeWithLF := func(line []byte) {
			out.Write(bytes.TrimRight(line, "\r\n"))
			out.WriteByte('\n')
		}
		if s.Header != "" {
			writeWithLF([]byte(s.Header))
		}
		var line []byte
		for _, w := range ws {
			r := NewRand(s.Seed, uint64(w.number-1))
			line, _ = s.Row(line[:0], &r, w.number-1)
			writeWithLF(line)
		}
		return nil
	})
}
