package datagen

import (
	"context"
	"io"
	"slices"
)

// Measurements is short rows such as "Port Kalin;12.3", with no header. Its answer
// is [GroupmaxAnswer], with column 1 as the key and column 2 as the value.
type Measurements struct {
	Seed uint64
	Size Size
	// Keys is the number of places, and Skew that of [NewPicker].
	Keys int
	Skew float64
	// Sorted orders the rows by name and then by rising value, so that a
	// group's maximum keeps changing. Skew then has no effect.
	Sorted bool
	Form   Form
}

// MeasurementKeys is the usual number of places.
const MeasurementKeys = 413

const (
	maxTenths    = 999
	cachedPlaces = 1 << 14
)

// Check reports settings that are out of range.
func (m Measurements) Check() error { return m.Form.check(m.Keys, m.Skew) }

// Columns names the columns, though the file does not.
func (m Measurements) Columns() []string {
	return append([]string{"Name", "Value"}, m.Form.addedColumns()...)
}

func (m Measurements) rowBytes() int64 {
	if m.Keys > 2*shortPlaces {
		return m.Form.rowBytes(16, 2)
	}
	return m.Form.rowBytes(14, 2)
}

// Info implements [Spec].
func (m Measurements) Info() Info {
	bytes := m.Size.Estimate(m.rowBytes())
	return Info{Name: "measurements.csv", Version: 1, Bytes: bytes + min(bytes, int64(m.Keys)*m.rowBytes())}
}

// measurement is what one row says.
type measurement struct{ key, tenths int32 }

// WriteFile implements [File].
func (m Measurements) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	if err := m.Check(); err != nil {
		return 0, err
	}
	out, places, draw := m.Form.writer(';'), m.places(), m.random()
	if m.Sorted {
		draw = m.inOrder()
	}
	var values [2*maxTenths + 1][]byte // each spelled once, between its separators
	for i := range values {
		values[i] = out.tenths(out.next(nil), i-maxTenths)
	}
	stream := Stream[measurement]{Seed: m.Seed, Size: m.Size}
	stream.Row = func(buf []byte, r *Rand, row int64) ([]byte, measurement) {
		key, tenths := draw(r, row)
		buf = out.begin(buf)
		if out.KeyPrefix > 0 {
			buf = append(buf, out.keyPrefix...)
		}
		if key < len(places) {
			buf = append(buf, places[key]...)
		} else {
			buf = appendPlace(buf, m.Seed, key)
		}
		buf = append(buf, values[tenths+maxTenths]...)
		return out.finish(buf, r), measurement{int32(key), int32(tenths)}
	}
	if !answers.Wanted() {
		return stream.Write(ctx, w)
	}

	best, seen := make(winners, m.Keys), int64(0)
	stream.Keep = func(rows []measurement) error {
		for i, row := range rows {
			best.see(int(row.key), int(row.tenths), seen+int64(i)+1)
		}
		seen += int64(len(rows))
		return nil
	}
	rows, err := stream.Write(ctx, w)
	if err != nil {
		return 0, err
	}
	return rows, saveWinners(answers, best, stream)
}

// places spells the most frequent names once, or all of them if they are to be sorted.
func (m Measurements) places() []string {
	n := min(m.Keys, cachedPlaces)
	if m.Sorted {
		n = m.Keys
	}
	names := make([]string, n)
	for key := range names {
		names[key] = string(appendPlace(nil, m.Seed, key))
	}
	if m.Sorted {
		slices.Sort(names)
	}
	return names
}

// random draws values in a bell curve round each place's own mean.
func (m Measurements) random() func(*Rand, int64) (key, tenths int) {
	picker := NewPicker(m.Keys, m.Skew)
	return func(r *Rand, _ int64) (int, int) {
		key := picker.Pick(r)
		mean := int(Mix(m.Seed+uint64(key))>>32*350>>32) - 50
		dice := r.Uint64()
		return key, mean + int(dice&255+dice>>8&255+dice>>16&255+dice>>24&255) - 510
	}
}

func (m Measurements) inOrder() func(*Rand, int64) (key, tenths int) {
	perKey := m.Size.Estimate(m.rowBytes())/m.rowBytes()/int64(m.Keys) + 1
	return func(_ *Rand, row int64) (int, int) {
		key := min(row/perKey, int64(m.Keys-1))
		// Each place rises to a peak of its own.
		span := maxTenths + int64(Mix(m.Seed+uint64(key))%maxTenths)
		return int(key), int(min(row-key*perKey, perKey)*span/perKey - maxTenths)
	}
}
