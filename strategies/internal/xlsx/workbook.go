package xlsx

import (
	"archive/zip"
	"fmt"
	"io"
)

// Workbook writes one xlsx file from start to end, without seeking or holding rows.
type Workbook struct {
	archive *zip.Writer
	columns []Column
	encoder *Encoder

	// filters has the range of each sheet that has ended.
	filters []string

	entry  io.Writer // takes the open entry's XML, for its size and checksum
	stream io.Writer // takes the same XML compressed
	size   int64
	rows   int
}

// NewWorkbook begins a workbook on w. It uses encoder in NewSheet and Close, and at no other time.
func NewWorkbook(w io.Writer, columns []Column, encoder *Encoder) *Workbook {
	b := &Workbook{archive: zip.NewWriter(w), columns: columns, encoder: encoder}
	b.archive.RegisterCompressor(zip.Deflate, func(stream io.Writer) (io.WriteCloser, error) {
		b.stream = stream
		return precompressed{stream}, nil
	})
	return b
}

// NewSheet ends the open sheet, if any, and begins one with a header in row 1: bold, frozen and with a filter.
func (b *Workbook) NewSheet() error {
	if b.entry != nil {
		if err := b.endSheet(); err != nil {
			return err
		}
	}
	if err := b.begin(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(b.filters)+1), sheetStart(b.columns)); err != nil {
		return err
	}
	return b.Append(b.encoder.Encode(Header(b.columns), 1))
}

func (b *Workbook) endSheet() error {
	filter := FilterRange(len(b.columns), b.rows)
	b.filters = append(b.filters, filter)
	return b.Append(b.encoder.encodeMarkup(sheetEnd(filter)))
}

// Append adds the next rows of the open sheet.
func (b *Workbook) Append(c Chunk) error {
	b.size, b.rows = b.size+int64(len(c.xml)), b.rows+c.rows
	if _, err := b.entry.Write(c.xml); err != nil {
		return err
	}
	_, err := b.stream.Write(c.deflated)
	return err
}

// SheetBytes returns the size of the open sheet's XML so far.
func (b *Workbook) SheetBytes() int64 { return b.size }

// Close completes a workbook that has at least one sheet. After a failure, leave it uncalled.
func (b *Workbook) Close() error {
	if err := b.endSheet(); err != nil {
		return err
	}
	for _, f := range index(b.filters) {
		if err := b.begin(f.name, declaration+f.xml); err != nil {
			return err
		}
	}
	return b.archive.Close()
}

func (b *Workbook) begin(name, xml string) (err error) {
	if b.entry, err = b.archive.Create(name); err != nil {
		return err
	}
	b.size, b.rows = 0, 0
	return b.Append(b.encoder.encodeMarkup(xml))
}

// precompressed stands in for archive/zip's compressor, whose work the encoders have done.
type precompressed struct{ stream io.Writer }

func (precompressed) Write(xml []byte) (int, error) { return len(xml), nil }

func (p precompressed) Close() error {
	const emptyFinalBlock = "\x03\x00"
	_, err := io.WriteString(p.stream, emptyFinalBlock)
	return err
}
