package groupmax

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

// The peers print each key with its maximum, largest first. That is less than
// the winning rows, for which they would have to parse every column.
const (
	groupmaxSQL    = `SELECT KEY, max(VALUE) FROM input GROUP BY 1 ORDER BY 2 DESC`
	groupmaxPolars = `result = input.group_by("KEY").agg(pl.col("VALUE").max()).sort("VALUE", descending=True)`
)

func groupmaxJob(ctx context.Context, in csvcase.Input, w *harness.Workload) (err error) {
	if in.Header {
		w.Args = append(w.Args, "--key="+in.Key, "--value="+in.Value)
	} else {
		w.Args = append(w.Args, "--no-header", "--key=1", "--value=2")
	}
	answer := in.Answers.Path(datagen.GroupmaxAnswer)
	if w.Want, err = os.ReadFile(answer); err != nil {
		return err
	}
	names := strings.NewReplacer("KEY", in.Key, "VALUE", in.Value)
	w.Peers = in.Peers(ctx, names.Replace(groupmaxSQL), names.Replace(groupmaxPolars))
	check, err := maximaCheck(answer, in.Layout, w.Want)
	for i := range w.Peers {
		w.Peers[i].Answer = check
	}
	return err
}

// maximaCheck returns a check that takes a peer's keys and maxima for the right
// answer, want, if they are those of the winning rows in the file answer.
func maximaCheck(answer string, layout csvcase.Layout, want []byte) (harness.AnswerFunc, error) {
	seed := maphash.MakeSeed()
	right, err := readMaxima(answer, layout, seed)
	printed := csvcase.Layout{Delimiter: ',', Columns: []string{"key", "max"}, Key: "key", Value: "max"}
	return func(_ context.Context, output string) ([]byte, error) {
		got, err := readMaxima(output, printed, seed)
		switch {
		case err != nil:
			return nil, err
		case got.groups != right.groups:
			return nil, fmt.Errorf("printed %d groups, not %d", got.groups, right.groups)
		case got != right:
			return nil, errors.New("printed a wrong key or maximum")
		}
		return want, nil
	}, err
}

// maxima sums up a list of keys and values in a way that ignores the order of ties.
type maxima struct {
	groups int
	hashes uint64
}

func readMaxima(path string, layout csvcase.Layout, seed maphash.Seed) (maxima, error) {
	f, err := os.Open(path)
	if err != nil {
		return maxima{}, err
	}
	defer f.Close()
	rows := csv.NewReader(f)
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord = layout.Delimiter, len(layout.Columns), true
	if layout.Header {
		if _, err := rows.Read(); err != nil {
			return maxima{}, err
		}
	}
	keyAt, valueAt := slices.Index(layout.Columns, layout.Key), slices.Index(layout.Columns, layout.Value)
	var sum maxima
	for previous := math.Inf(1); ; sum.groups++ {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return sum, nil
		} else if err != nil {
			return maxima{}, err
		}
		value, err := strconv.ParseFloat(row[valueAt], 64)
		if err != nil {
			return maxima{}, err
		}
		if value > previous {
			return maxima{}, fmt.Errorf("group %d is out of order", sum.groups+1)
		}
		previous = value
		sum.hashes += maphash.Comparable(seed, struct {
			key   string
			value float64
		}{row[keyAt], value})
	}
}
