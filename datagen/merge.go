package datagen

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"
)

// A device writes one file a minute.
const (
	DeviceFiles     = 1440
	DeviceFileBytes = 100_000
)

// MergedAnswer names the answer of [Devices]: a line for each output, in the
// order of their paths, with the path, the size and the CRC-32 (IEEE) of its text with LF line ends.
const MergedAnswer = "merged.txt"

// Devices is a tree of sensor logs, dev0001/0102/0000.csv and so on. Each
// device has its own columns, and each of its files repeats their header.
type Devices struct {
	Seed           uint64
	Devices, Files int
	// FileBytes is the size of an average file.
	FileBytes int64

	// Sensors is the least number of readings in a row. Zero means 8.
	Sensors int
	// Quoted gives some rows a note with a comma, quotes and a line break.
	Quoted bool
	CRLF   bool
	// Unended leaves out each file's final line end.
	Unended bool
	// Reordered reverses the columns of every second file.
	Reordered bool
	// Gzip compresses each file. It keeps its name.
	Gzip bool `json:",omitzero"`
}

// DevicesOfSize returns about size bytes of devices with a full day each. If
// that would make fewer than two, there are two with shorter days.
func DevicesOfSize(seed uint64, size int64) Devices {
	const day = DeviceFiles * DeviceFileBytes
	if size >= 2*day {
		return Devices{Seed: seed, Devices: int((size + day/2) / day), Files: DeviceFiles, FileBytes: DeviceFileBytes}
	}
	files := max(size/2/DeviceFileBytes, 2)
	return Devices{Seed: seed, Devices: 2, Files: int(files), FileBytes: size / 2 / files}
}

// Info implements [Spec].
func (d Devices) Info() Info {
	const block = 4096
	return Info{Name: "devices", Version: 1, Bytes: int64(d.Devices) * int64(d.Files) * (d.FileBytes + block)}
}

// deviceDay is what the generator knows of one device's merged file.
type deviceDay struct {
	rows, bytes int64
	crc         uint32
}

func (day *deviceDay) add(text []byte) {
	day.bytes += int64(len(text))
	day.crc = crc32.Update(day.crc, crc32.IEEETable, text)
}

// WriteTree implements [Tree].
func (d Devices) WriteTree(ctx context.Context, dir string, answers Answers) (rows int64, err error) {
	days := make([]deviceDay, d.Devices)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range days {
		group.Go(func() error { return d.writeDevice(ctx, filepath.Join(dir, d.folder(i)), i, &days[i]) })
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	for _, day := range days {
		rows += day.rows
	}
	return rows, answers.Save(MergedAnswer, func(w *bufio.Writer) error {
		for i, day := range days {
			fmt.Fprintf(w, "%s.csv %d %08x\n", d.folder(i), day.bytes, day.crc)
		}
		return nil
	})
}

func (d Devices) folder(device int) string {
	return "dev" + paddedNumber(device+1, d.Devices) + "/0102"
}

// paddedNumber makes the order of names the same to every tool.
func paddedNumber(n, limit int) string {
	return fmt.Sprintf("%0*d", max(len(strconv.Itoa(limit)), 4), n)
}

func (d Devices) writeDevice(ctx context.Context, dir string, device int, day *deviceDay) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	r := NewRand(d.Seed, uint64(device))
	names := d.columns(device)
	header := []byte(strings.Join(names, ",") + "\n")
	day.add(header)
	var text, saved []byte
	var ends []int
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	for file := 0; file < d.Files && ctx.Err() == nil; file++ {
		// ends holds the offset after each field's comma or line end.
		text, ends = append(text[:0], header...), ends[:0]
		at := 0
		for _, name := range names {
			at += len(name) + 1
			ends = append(ends, at)
		}
		size := int(d.FileBytes*9/10) + r.N(int(d.FileBytes/5)+1)
		for len(text) < size || len(text) == len(header) {
			text, ends = d.appendRow(text, ends, &r, day.rows, len(names))
			day.rows++
		}
		day.add(text[len(header):])
		saved = d.restyle(saved[:0], text, ends, len(names), d.Reordered && file%2 == 1)
		content := saved
		if d.Gzip {
			packed.Reset()
			packer.Reset(&packed)
			_, _ = packer.Write(saved) // A buffer takes everything.
			_ = packer.Close()
			content = packed.Bytes()
		}
		if err := os.WriteFile(filepath.Join(dir, paddedNumber(file, d.Files)+".csv"), content, 0o666); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (d Devices) columns(device int) []string {
	kinds := []string{"temperature", "pressure", "voltage", "current", "flow", "vibration", "humidity"}
	sensors := d.Sensors
	if sensors == 0 {
		sensors = 8
	}
	names := []string{"time_ms"}
	for i := range sensors + device%5 {
		names = append(names, fmt.Sprintf("%s_%d", kinds[(device+i)%len(kinds)], i+1))
	}
	return append(names, "status")
}

func (d Devices) appendRow(text []byte, ends []int, r *Rand, row int64, width int) ([]byte, []int) {
	const midnight = 1767312000000
	text = append(strconv.AppendInt(text, midnight+40*row, 10), ',')
	ends = append(ends, len(text))
	for range width - 2 {
		n := r.N(100_000)
		text = append(strconv.AppendInt(text, int64(n/100), 10), '.', byte('0'+n/10%10), byte('0'+n%10), ',')
		ends = append(ends, len(text))
	}
	if d.Quoted && r.N(4) == 0 {
		text = append(text, "\"restarted, see \"\"log\"\"\nall well\"\n"...)
	} else {
		text = append(text, "ok\n"...)
	}
	return text, append(ends, len(text))
}

// restyle appends text as the device saves it.
func (d Devices) restyle(saved, text []byte, ends []int, width int, reverse bool) []byte {
	lineEnd := "\n"
	if d.CRLF {
		lineEnd = "\r\n"
	}
	if !reverse && !d.CRLF {
		saved = append(saved, text...)
	} else {
		start, fields := 0, make([][]byte, width)
		for row := range slices.Chunk(ends, width) {
			for i, end := range row {
				fields[i], start = text[start:end-1], end
			}
			if reverse {
				slices.Reverse(fields)
			}
			for _, field := range fields {
				saved = append(append(saved, field...), ',')
			}
			saved = append(saved[:len(saved)-1], lineEnd...)
		}
	}
	if d.Unended {
		return saved[:len(saved)-len(lineEnd)]
	}
	return saved
}
