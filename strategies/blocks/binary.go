package blocks

import (
	"fmt"
	"strings"
)

// signatureSize is how much of a file holds every signature. That of tar lies furthest in.
const signatureSize = 265

// A binaryFormat is a kind of file that must never be read as text.
type binaryFormat struct {
	offset       int
	signature    string
	name, remedy string
}

const (
	unpack = "unpack it, and name its files or their folder"
	export = "export its rows as CSV"
	noText = "name a text file"
)

var (
	zipFile       = binaryFormat{0, "PK\x03\x04", "a zip archive", "name it as a file that ends in .zip, or unzip it"}
	excelWorkbook = binaryFormat{name: "an xlsx workbook or another office document", remedy: "save the sheet as CSV"}
)

var binaryFormats = []binaryFormat{
	zipFile,
	{257, "ustar\x00", "a tar file", unpack},
	{257, "ustar  \x00", "a tar file", unpack},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", unpack},
	{0, "Rar!\x1a\x07", "a RAR archive", unpack},
	{0, "\x04\x22\x4d\x18", "an LZ4 file", "pipe it through lz4 -dc"},
	{0, "\x1f\x9d", "a compress (.Z) file", "pipe it through gzip -dc"},
	{0, "LZIP\x01", "an lzip file", "pipe it through lzip -dc"},
	{0, "\xff\x06\x00\x00sNaPpY", "a Snappy file", "decompress it first"},
	{0, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an xls workbook or another office document", "save the sheet as CSV"},
	{0, "PAR1\x15", "a Parquet file", export},
	{0, "ARROW1\x00", "an Arrow file", export},
	{0, "Obj\x01", "an Avro file", export},
	{0, "\x89HDF\r\n\x1a\n", "an HDF5 file", export},
	{0, "SQLite format 3\x00", "an SQLite database", export},
	{8, "DUCK\x40\x00", "a DuckDB database", export},
	{0, "PGDMP\x01", "a pg_dump archive", export},
	{0, "LPKSHHRH", "a systemd journal", "pipe journalctl's output instead"},
	{0, "\xd4\xc3\xb2\xa1", "a pcap capture", noText},
	{0, "%PDF-", "a PDF document", noText},
	{0, "\x89PNG\r\n", "a PNG image", noText},
	{0, "\xff\xd8\xff", "a JPEG image", noText},
	{0, "\x7fELF", "a program", noText},
}

func binaryFormatOf(head []byte) *binaryFormat {
	for i := range binaryFormats {
		if f := &binaryFormats[i]; len(head) > f.offset && hasPrefix(head[f.offset:], f.signature) {
			return f
		}
	}
	return nil
}

func hasPrefix(head []byte, prefix string) bool {
	return len(head) >= len(prefix) && head[0] == prefix[0] && string(head[:len(prefix)]) == prefix
}

// refuseBinary returns [ErrBinary] if head starts a known binary format.
func refuseBinary(name string, head []byte) error {
	f := binaryFormatOf(head)
	if f == nil {
		return nil
	}
	isOffice := hasSuffixFold(name, ".xlsx") || hasSuffixFold(name, ".xlsm") || hasSuffixFold(name, ".ods") || strings.Contains(string(head), "[Content_Types].xml")
	if *f == zipFile && isOffice {
		f = &excelWorkbook
	}
	return binaryError(name, *f)
}

func binaryError(name string, f binaryFormat) error {
	return fmt.Errorf("%s is %s, %w; %s", name, f.name, ErrBinary, f.remedy)
}
