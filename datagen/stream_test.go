package datagen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
)

func countingStream(size Size) Stream[int64] {
	return Stream[int64]{Size: size, Header: "n\n", Row: func(buf []byte, _ *Rand, row int64) ([]byte, int64) {
		return fmt.Appendf(buf, "%06d\n", row), row
	}}
}

func TestStreamEndsAtItsSize(t *testing.T) {
	for size, want := range map[Size]int64{
		{Rows: 1}: 1, {Rows: 100_000}: 100_000, {Bytes: 1}: 1, {Bytes: 72}: 10, {Bytes: 73}: 11,
		{Bytes: 700_002}: 100_000, {Bytes: 72, Rows: 3}: 3, {Bytes: 72, Rows: 30}: 10,
	} {
		s, kept := countingStream(size), int64(0)
		s.Keep = func(rows []int64) error {
			for _, row := range rows {
				if row != kept {
					return fmt.Errorf("kept row %d in place %d", row, kept)
				}
				kept++
			}
			return nil
		}
		var out bytes.Buffer
		rows, err := s.Write(t.Context(), &out)
		if err != nil || rows != want || kept != want || int64(out.Len()) != 2+7*want {
			t.Errorf("%+v: %d rows, %d kept, %d bytes, %v; want %d rows", size, rows, kept, out.Len(), err, want)
		}
	}
}

type fullAfter int

var errFull = errors.New("full")

func (room *fullAfter) Write(p []byte) (int, error) {
	if *room -= fullAfter(len(p)); *room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestStreamStops(t *testing.T) {
	endless := countingStream(Size{Rows: math.MaxInt64})
	if _, err := endless.Write(t.Context(), new(fullAfter(500_000))); !errors.Is(err, errFull) {
		t.Errorf("on a full disk: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	endless.Keep = func([]int64) error { cancel(); return nil }
	if _, err := endless.Write(ctx, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled: %v", err)
	}
	if _, err := countingStream(Size{}).Write(t.Context(), io.Discard); err == nil {
		t.Error("a stream without a size was written")
	}
}

func TestPickerFollowsZipf(t *testing.T) {
	const draws = 200_000
	for _, keys := range []int{1, 7, 100_000} {
		for _, skew := range []float64{0, 0.6, 1.3, maxSkew} {
			picker, r := NewPicker(keys, skew), NewRand(1, 1)
			counts, total := make([]float64, keys), 0.0
			for range draws {
				counts[picker.Pick(&r)]++
			}
			for key := range keys {
				total += math.Pow(float64(key+1), -skew)
			}
			gap := 0.0 // between the two cumulative distributions
			for key, count := range counts {
				if gap += count/draws - math.Pow(float64(key+1), -skew)/total; math.Abs(gap) > 0.005 {
					t.Fatalf("%d keys, skew %v: off by %.3f at key %d", keys, skew, gap, key)
				}
			}
		}
	}
}

func TestAppendNatural(t *testing.T) {
	check := func(n int) {
		if got := string(appendNatural([]byte("x"), n)); got != "x"+strconv.Itoa(n) {
			t.Fatalf("%d became %s", n, got)
		}
	}
	for n := range 10_001 {
		check(n)
		check(n * 10_000)
		check(n*10_000 + 9_999)
	}
}

func TestPlacesDiffer(t *testing.T) {
	seen, accented := map[string]bool{}, 0
	for key := range 200_000 {
		name := string(appendPlace(nil, 1, key))
		if seen[name] {
			t.Fatalf("place %d repeats %s", key, name)
		}
		seen[name] = true
		if strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
			accented++
		}
	}
	if share := float64(accented) / float64(len(seen)); math.Abs(share-1.0/16) > 0.005 {
		t.Errorf("%.3f of the names are not ASCII", share)
	}
}
