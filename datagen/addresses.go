package datagen

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/netip"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// AddressShape is the kind of line that an address stands in.
type AddressShape string

// The shapes.
const (
	// AddressList has an address a line.
	AddressList AddressShape = "list"
	// AddressLog is a web server's log in the combined format.
	AddressLog AddressShape = "log"
	// AddressCSV has no header, and an address in field 3, after a quoted one that may hold a line break.
	AddressCSV AddressShape = "csv"
)

// AddressSkew is the usual value of [Addresses.Skew].
const AddressSkew = 1.0

// Addresses is the input of topip. Half of its lines draw from the addresses by
// Zipf's law, like visitors, and half draw evenly, like a scan of the network.
type Addresses struct {
	Seed  uint64
	Size  Size
	Shape AddressShape
	// Keys is how many addresses there are to draw from. Zero means one for every five lines.
	Keys int
	Skew float64
	// IPv6 is the share of those that are IPv6, from 0 to 1.
	IPv6 float64
	// Dense makes the addresses consecutive, so that 65,536 of them are one /16.
	Dense bool
	// Sorted gives each address an equal run of lines, in order. With enough Keys, all lines differ.
	Sorted bool
	CRLF   bool
	// Padding adds so many bytes to each line of a log.
	Padding int
}

// Check reports settings that make no fixture.
func (a Addresses) Check() error {
	switch {
	case a.Shape != AddressList && a.Shape != AddressLog && a.Shape != AddressCSV:
		return option.Invalidf("%v is list, log or csv, not %q", option.Name("Shape"), a.Shape)
	case a.Keys < 0 || a.Keys > 1<<32:
		return option.Invalidf("%v must be from 1 to 4294967296", option.Name("Keys"))
	case a.Padding > 0 && a.Shape != AddressLog:
		return option.Invalidf("%v needs %v", option.Name("Padding"), option.Name("Shape").To("log"))
	}
	return errors.Join(inRange("Skew", a.Skew, 0, maxSkew), inRange("Ipv6", a.IPv6, 0, 1), inRange("Padding", a.Padding, 0, 1<<20))
}

// Info implements [Spec].
func (a Addresses) Info() Info {
	name := map[AddressShape]string{AddressList: "addresses.txt", AddressLog: "access.log", AddressCSV: "visits.csv"}[a.Shape]
	return Info{Name: name, Version: 1, Bytes: a.Size.Estimate(a.lineBytes())}
}

// lineBytes is about the length of an average line.
func (a Addresses) lineBytes() int64 {
	rest := map[AddressShape]int{AddressLog: 136, AddressCSV: 45}[a.Shape]
	return int64(14 + int(25*a.IPv6) + rest + a.Padding)
}

// WriteFile implements [File]. The answer is [TopAddresses].
func (a Addresses) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	if err := a.Check(); err != nil {
		return 0, err
	}
	v := a.source()
	stream := Stream[int]{Seed: a.Seed, Size: a.Size, Row: func(buf []byte, r *Rand, row int64) ([]byte, int) {
		key := v.draw(r, row)
		return a.appendLine(buf, v.address(key), r, row), key
	}}
	if !answers.Wanted() {
		return stream.Write(ctx, w)
	}
	tally := newAddressTally(v, addressWindow)
	stream.Keep = tally.keep
	rows, err := stream.Write(ctx, w)
	if err != nil {
		return 0, err
	}
	return rows, tally.save(ctx, answers, rows)
}

// addressSource chooses each line's key, and gives each key its address.
type addressSource struct {
	Addresses
	picker *Picker
	run    int64 // lines for each key, when sorted
	salt   uint64
}

func (a Addresses) source() *addressSource {
	lines := a.Info().Bytes / a.lineBytes()
	if a.Keys == 0 {
		a.Keys = int(min(max(lines/5, 1), 1<<32))
	}
	return &addressSource{a, NewPicker(a.Keys, a.Skew), max(lines/int64(a.Keys), 1), Mix(a.Seed + golden)}
}

// draw must be the first to use a row's generator, so that the keys can be replayed alone.
func (v *addressSource) draw(r *Rand, row int64) int {
	if v.Sorted {
		return int(row/v.run) % v.Keys
	}
	skewed, even := v.picker.Pick(r), r.N(v.Keys)
	if row%2 == 0 {
		return skewed
	}
	return even
}

// address gives different keys different addresses.
func (v *addressSource) address(key int) netip.Addr {
	mixed := Mix(uint64(key) + v.salt)
	consecutive := v.Dense || v.Sorted
	if float64(mixed>>32) < v.IPv6*(1<<32) {
		hi, lo := 0x2001_0db8<<32|Mix(mixed)>>32, mixed
		if consecutive {
			hi, lo = 0x2001_0db8<<32, uint64(key)
		}
		var b [16]byte
		binary.BigEndian.PutUint64(b[:], hi)
		binary.BigEndian.PutUint64(b[8:], lo)
		return netip.AddrFrom16(b)
	}
	number := uint32(key) + 10<<24
	if !consecutive { // each step can be undone
		number = (number + uint32(v.salt)) * 0x9e3779b1
		number = (number ^ number>>15) * 0x85ebca6b
		number ^= number >> 13
	}
	var b [4]byte
	binary.BigEndian.PutUint32(b[:], number)
	return netip.AddrFrom4(b)
}
