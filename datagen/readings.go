package datagen

import (
	"context"
	"io"
	"unicode/utf8"
)

// Readings is the input of the One Billion Row Challenge: rows such as "Port Kalin;12.3",
// with no header. It answers [ByStation].
type Readings struct {
	Seed uint64
	Size Size
	// Keys is the number of stations, and Skew that of [NewPicker].
	Keys int
	Skew float64
	// LongNames spreads the names' lengths evenly, up to 100 bytes.
	LongNames bool
	// MixedScales gives each value from none to four decimals, in place of one.
	MixedScales bool
	Form        Form
}

// ByStation asks [Readings] for each station's minimum, mean and maximum.
var ByStation = Question{Answer: "by-station.csv", Keys: []string{"1"}, Aggregates: []string{"min:2", "mean:2", "max:2"}}

const (
	longestName     = 100
	readingDecimals = 4
	readingUnit     = 10_000
)

// Check reports settings that are out of range.
func (r Readings) Check() error { return r.Form.check(r.Keys, r.Skew) }

// Columns names the columns, though the file does not.
func (r Readings) Columns() []string { return Measurements{Form: r.Form}.Columns() }

// Info implements [Spec].
func (r Readings) Info() Info {
	row := r.Form.rowBytes(14, 2)
	if r.LongNames {
		row += longestName/2 - 8
	}
	bytes := r.Size.Estimate(row)
	return Info{Name: "readings.csv", Version: 1, Bytes: bytes + min(bytes, int64(r.Keys)*row)}
}

// reading is what one row says. The value counts ten-thousandths.
type reading struct{ station, value int32 }

// WriteFile implements [File].
func (r Readings) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	if err := r.Check(); err != nil {
		return 0, err
	}
	out := r.Form.writer(';')
	draw := Measurements{Seed: r.Seed, Keys: r.Keys, Skew: r.Skew}.random()
	names := make([]string, r.Keys)
	for station := range names {
		names[station] = out.keyPrefix + r.name(station)
	}
	byStation := make([]totals, r.Keys)
	stream := Stream[reading]{Seed: r.Seed, Size: r.Size}
	stream.Row = func(buf []byte, random *Rand, row int64) ([]byte, reading) {
		station, tenths := draw(random, row)
		digits, decimals := tenths, 1
		if r.MixedScales {
			decimals = random.N(readingDecimals + 1)
			digits = (tenths*1000 + random.N(1000)) / powersOfTen[readingDecimals-decimals]
		}
		buf = out.decimal(out.text(out.begin(buf), names[station]), digits, decimals)
		return out.finish(buf, random), reading{int32(station), int32(digits * powersOfTen[readingDecimals-decimals])}
	}
	stream.Keep = func(rows []reading) error {
		for _, row := range rows {
			byStation[row.station].add(int64(row.value))
		}
		return nil
	}
	rows, err := stream.Write(ctx, w)
	if err != nil || !answers.Wanted() {
		return rows, err
	}
	groups := groupsOf(byStation, func(station int) []string { return []string{names[station]} })
	return rows, ByStation.save(answers, groups, readingUnit)
}

// name is different for each station: a long one ends with the station's own place,
// so that many share their first bytes.
func (r Readings) name(station int) string {
	place := appendPlace(nil, r.Seed, station)
	if !r.LongNames {
		return string(place)
	}
	random := NewRand(r.Seed+golden, uint64(station))
	room := 1 + random.N(longestName) - len(place) - len("/")
	if room <= 0 {
		return string(place)
	}
	var area []byte
	for len(area) <= room {
		area = append(appendPlace(area, r.Seed, random.N(MeasurementKeys)), '/')
	}
	for !utf8.RuneStart(area[room]) {
		room--
	}
	return string(area[:room]) + "/" + string(place)
}
