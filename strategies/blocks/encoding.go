package blocks

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// CheckEncoding returns an error if [Open] would not know an encoding's name.
func CheckEncoding(name string) error {
	_, err := encodingNamed(name)
	return err
}

func encodingNamed(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, option.Invalidf("%v %q is not known; names look like gbk, windows-1252 or utf-16le", option.Name("Encoding"), name)
	}
	return found, nil
}

func (in *Input) decode(ctx context.Context, name string) error {
	named, err := encodingNamed(name)
	if err != nil {
		return err
	}
	head, err := in.Peek(ctx, 3)
	switch {
	case err != nil:
		return err
	case string(head) == "\ufeff":
		in.Skip(len(head))
	case named != unicode.UTF8 || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")):
		in.Filter(func(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(named.NewDecoder())) })
		in.decoded = true
	}
	return nil
}

// ValidText reports whether text from this input was valid in its encoding.
// Decoders turn what they cannot read into U+FFFD, so after one that counts as invalid.
func (in *Input) ValidText(text []byte) bool {
	if in.decoded {
		return !bytes.ContainsRune(text, utf8.RuneError)
	}
	return utf8.Valid(text)
}
