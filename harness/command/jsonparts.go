package command

import (
	"bytes"
	"io"
)

// JSONParts returns a function that writes some text and then a value as JSON, with no
// line end. It prints a result that is too large to encode at once.
func JSONParts(w io.Writer) func(before string, value any) error {
	var text bytes.Buffer
	encoder := JSONEncoder(&text)
	return func(before string, value any) error {
		text.Reset()
		text.WriteString(before)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		_, err := w.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
		return err
	}
}
