package merge

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

const (
	byteOrderMark = "\ufeff"
	// sampleSize is how much of a file tells its encoding.
	sampleSize = 64 << 10
)

// A form is the way that the first file is written, which the output follows.
type form struct {
	// origin names the first file.
	origin string
	// header is as the first file has it, without a line end. It and names are empty if there is none.
	header    string
	names     []string
	width     int
	delimiter byte
	lineEnd   string
	quoted    bool
	// firstHeader is header before a union adds to it, and titled says that a title stood above it.
	firstHeader string
	titled      bool

	bom   bool
	utf16 encoding.Encoding // nil for UTF-8 and whatever else extends ASCII
	// legacy says that the text is in some encoding such as GBK, so Unicode cannot be added to it.
	legacy bool

	// opening is what the output starts with.
	opening []byte
}

// settleForm takes the form from the first input that is not empty. If all are, the form stays nil.
func (m *merger) settleForm(ctx context.Context) error {
	for i := 0; i < m.inputs.len() && (m.form == nil || m.opts.Union); i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.learnFrom(ctx, i); err != nil {
			return err
		}
	}
	if m.form == nil {
		return nil
	}
	return m.form.finish()
}

func (m *merger) learnFrom(ctx context.Context, i int) error {
	if m.form != nil && m.inputs.stream(i) == nil && m.opensLikeFirst(i) {
		return nil
	}
	t, done, err := m.openTable(ctx, i)
	if err != nil {
		return err
	}
	defer done()
	switch {
	case t.Fields == 0:
		return nil
	case m.form == nil:
		m.form, err = formOf(t)
		return err
	}
	return m.form.addColumns(t)
}

// opensLikeFirst spares a union the parsing of most headers. Trouble with the file is left to that parsing.
func (m *merger) opensLikeFirst(i int) bool {
	in, err := m.inputs.open(i)
	if err != nil {
		return false
	}
	defer in.close()
	head, err := in.readHead(nil, m.form.headSize())
	_, same := m.bodyStart(head)
	return err == nil && same
}

func formOf(t *table) (*form, error) {
	f := &form{
		origin: t.Name(), header: t.Header, names: slices.Clone(t.Names), width: t.Fields,
		delimiter: t.Delimiter, lineEnd: t.LineEnd, quoted: t.quoted(),
		firstHeader: t.Header, titled: t.Titles > 0,
	}
	if t.file == nil {
		return f, nil
	}
	head, err := t.file.readHead(nil, sampleSize)
	f.utf16 = utf16Of(head)
	f.bom = f.utf16 != nil || bytes.HasPrefix(head, []byte(byteOrderMark))
	if _, plain := t.Size(); plain {
		f.legacy = !utf8.Valid(head[:bytes.LastIndexByte(head, '\n')+1])
	}
	return f, err
}

// utf16Of returns the UTF-16 that a byte order mark at the start of head stands for, or nil.
func utf16Of(head []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// addColumns appends the columns of t that the form lacks.
func (f *form) addColumns(t *table) error {
	_, extra := matchColumns(f.names, t.Names)
	if len(f.names)+len(extra) > records.MaxColumns {
		return fmt.Errorf("%s: with its columns the union has more than the limit of %d", t.Name(), records.MaxColumns)
	}
	header := []byte(f.header)
	for _, name := range extra {
		header = appendField(append(header, f.delimiter), []byte(name), f.delimiter, f.quoted)
	}
	f.header, f.names = string(header), append(f.names, extra...)
	f.width = len(f.names)
	return nil
}

func (f *form) finish() (err error) {
	if f.bom {
		f.opening = append(f.opening, byteOrderMark...)
	}
	if f.names != nil {
		f.opening = append(f.opening, f.header+f.lineEnd...)
	}
	if f.opening, err = f.encode(f.opening); err != nil {
		return fmt.Errorf("%s: %w", f.origin, err)
	}
	return nil
}

// encode turns text into the output's encoding.
func (f *form) encode(text []byte) ([]byte, error) {
	if f.utf16 == nil {
		return text, nil
	}
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("the text is not UTF-8, so it cannot be added to UTF-16 like that of %s; convert the files to one encoding", f.origin)
	}
	return f.utf16.NewEncoder().Bytes(text)
}

// wanted lists the names that help to find a header. The form may be nil.
func (f *form) wanted() []string {
	if f == nil {
		return nil
	}
	return f.names[:min(len(f.names), 8)]
}

// headSize is how much of a file [merger.bodyStart] needs.
func (f *form) headSize() int {
	if f.names == nil {
		return min(4<<10+64*f.width, blocks.MaxRecord)
	}
	return len(byteOrderMark) + len(f.header) + len("\r\n")
}

// bodyStart reports whether a file that begins with head is plainly in the
// output's form, and if so where its rows start. It compares bytes only.
func (m *merger) bodyStart(head []byte) (start int64, same bool) {
	f := m.form
	if f.utf16 != nil || m.opts.Skip > 0 {
		return 0, false
	}
	text := bytes.TrimPrefix(head, []byte(byteOrderMark))
	start = int64(len(head) - len(text))
	if f.names == nil {
		return start, f.startsWithRow(text, m.opts.Delimiter != 0)
	}
	if len(text) < len(f.header) || string(text[:len(f.header)]) != f.header {
		return 0, false
	}
	end := lineEndAt(text[len(f.header):])
	return start + int64(len(f.header)+len(end)), end == f.lineEnd
}

// startsWithRow stands in for the comparison of headers when there are none.
func (f *form) startsWithRow(text []byte, delimiterGiven bool) bool {
	end := bytes.IndexAny(text, "\r\n")
	if end < 0 || lineEndAt(text[end:]) != f.lineEnd || !isPlainText(text[:end]) {
		return false
	}
	// "1,5;2" has two fields either way, so more rows must tell the delimiter.
	if !delimiterGiven && f.delimiter == ',' && bytes.ContainsAny(text[:end], ";\t|") {
		return false
	}
	layout, err := records.Sniff(text[:end+len(f.lineEnd)], records.Format{NoHeader: true, Delimiter: f.delimiter})
	return err == nil && layout.Fields == f.width
}

// isPlainText rules out the start of a compressed or UTF-16 file.
func isPlainText(line []byte) bool {
	return utf8.Valid(line) && bytes.IndexByte(line, 0) < 0
}

func lineEndAt(text []byte) string {
	switch {
	case len(text) > 0 && text[0] == '\n':
		return "\n"
	case len(text) > 1 && text[0] == '\r' && text[1] == '\n':
		return "\r\n"
	case len(text) > 0 && text[0] == '\r':
		return "\r"
	}
	return ""
}
