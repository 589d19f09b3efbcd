package export

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

// codeMarks gets control characters through excelize, which would replace them with U+FFFD and
// would escape their _xHHHH_ codes. The codes travel with a mark in place of their first underscore.
type codeMarks struct{ used bool }

// codeMark is a noncharacter. Where text holds one, it travels as a code too.
const codeMark = '\uFDD0'

func (m *codeMarks) protect(text []byte) (string, error) {
	var marked []byte
	copied := 0
	// A mark's code would complete a preceding _xHHHH, so beside one every underscore is escaped.
	hasMark := bytes.ContainsRune(text, codeMark)
	for at, b := range text {
		if b >= ' ' && b != '_' && b != 0xEF {
			continue
		}
		if r, size := utf8.DecodeRune(text[at:]); r == codeMark || xlsx.NeedsCode(text[at:]) || b == '_' && hasMark {
			// The closing underscore is marked too, or it could seem to begin another code.
			marked = fmt.Appendf(marked, "%s%cx%04X%[2]c", text[copied:at], codeMark, r)
			copied = at + size
		}
	}
	if marked == nil {
		return string(text), nil
	}
	m.used = true
	marked = append(marked, text[copied:]...)
	if len(xlsx.Clip(marked)) < len(marked) {
		return "", errors.New("excelize would cut this text once its control characters are escaped; use the default strategy")
	}
	return string(marked), nil
}

func (m *codeMarks) restoreOnSave(file *excelize.File) {
	if m.used {
		file.SetZipWriter(func(w io.Writer) excelize.ZipWriter { return restoringZip{zip.NewWriter(w)} })
	}
}

type restoringZip struct{ *zip.Writer }

// Create needs no Close: the transformer holds back only part of a character, and XML ends in ASCII.
func (z restoringZip) Create(name string) (io.Writer, error) {
	entry, err := z.Writer.Create(name)
	return transform.NewWriter(entry, runes.Map(func(r rune) rune {
		if r == codeMark {
			return '_'
		}
		return r
	})), err
}
