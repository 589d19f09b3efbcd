package sheets

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/datagen"
)

// scanner walks a sheet's tags by hand: encoding/xml would take a minute for a million rows.
type scanner struct {
	dateStyles []bool
	shared     []string

	row    []Cell
	values []byte
}

// element is a cell as it is written.
type element struct {
	tag, content []byte
	hasContent   bool
}

func (s *scanner) scan(text []byte, use func(number int, row []Cell) error) error {
	if !bytes.HasSuffix(bytes.TrimSpace(text), []byte("</worksheet>")) || !utf8.Valid(text) {
		return errors.New("the sheet is cut short or is not UTF-8")
	}
	var cell element
	var digits []byte
	for number := 0; len(text) > 0; {
		before, rest, _ := bytes.Cut(text, []byte("<"))
		var tag []byte
		tag, text, _ = bytes.Cut(rest, []byte(">"))
		name, _, _ := bytes.Cut(bytes.TrimSuffix(tag, []byte("/")), []byte(" "))
		switch string(name) {
		case "row":
			number++
			s.row, s.values, digits = s.row[:0], s.values[:0], strconv.AppendInt(digits[:0], int64(number), 10)
			if !bytes.Equal(attribute(tag, ` r="`), digits) {
				return fmt.Errorf("row %d is written as <%s>", number, tag)
			}
		case "c":
			cell = element{tag: tag}
		case "f":
			return fmt.Errorf("row %d has a formula", number)
		case "/v", "/t":
			cell.content, cell.hasContent = before, true
		case "/c":
			if err := s.addCell(cell, digits); err != nil {
				return fmt.Errorf("<%s>: %w", cell.tag, err)
			}
		}
		if string(name) == "/row" || string(name) == "row" && bytes.HasSuffix(tag, []byte("/")) {
			if err := use(number, s.row); err != nil {
				return err
			}
		}
	}
	return nil
}

func attribute(tag []byte, opening string) []byte {
	_, rest, _ := bytes.Cut(tag, []byte(opening))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return value
}

func (s *scanner) addCell(e element, rowDigits []byte) (err error) {
	letters, inRow := bytes.CutSuffix(attribute(e.tag, ` r="`), rowDigits)
	cell := Cell{Kind: datagen.TextCell}
	for _, letter := range letters {
		cell.Column = 26*cell.Column + int(letter-'A') + 1
	}
	cell.Column--
	if !inRow || cell.Column < 0 || len(s.row) > 0 && cell.Column <= s.row[len(s.row)-1].Column {
		return errors.New("the cell is out of place")
	}
	if !e.hasContent {
		return nil
	}

	start := len(s.values)
	switch string(attribute(e.tag, ` t="`)) {
	case "inlineStr", "str":
		if bytes.IndexByte(e.content, '&') >= 0 {
			e.content = []byte(html.UnescapeString(string(e.content)))
		}
		s.values = appendDecoded(s.values, e.content)
	case "s":
		i, err := strconv.Atoi(string(e.content))
		if err != nil || i < 0 || i >= len(s.shared) {
			return errors.New("there is no such shared string")
		}
		s.values = appendDecoded(s.values, []byte(s.shared[i]))
	case "b":
		cell.Kind, s.values = datagen.BoolCell, append(s.values, e.content...)
	default:
		cell.Kind, err = s.addNumber(e)
	}
	cell.Value = s.values[start:]
	s.row = append(s.row, cell)
	return err
}

func (s *scanner) addNumber(e element) (datagen.CellKind, error) {
	n, err := strconv.ParseFloat(string(e.content), 64)
	if style := attribute(e.tag, ` s="`); err == nil && len(style) > 0 {
		i, err := strconv.Atoi(string(style))
		if err != nil || i < 0 || i >= len(s.dateStyles) {
			return 0, errors.New("there is no such style")
		}
		if s.dateStyles[i] {
			dayZero := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).UnixMilli()
			t := time.UnixMilli(dayZero + int64(math.Round(n*24*60*60*1000)))
			s.values = t.UTC().AppendFormat(s.values, time.DateTime+".999")
			return datagen.TimeCell, nil
		}
	}
	s.values = strconv.AppendFloat(s.values, n, 'f', -1, 64)
	return datagen.NumberCell, err
}

// appendDecoded turns each _xHHHH_ into its character.
func appendDecoded(dst, text []byte) []byte {
	for {
		before, rest, found := bytes.Cut(text, []byte("_x"))
		if dst = append(dst, before...); !found {
			return dst
		}
		if len(rest) > 4 && rest[4] == '_' {
			if code, err := strconv.ParseUint(string(rest[:4]), 16, 16); err == nil {
				dst, text = utf8.AppendRune(dst, rune(code)), rest[5:]
				continue
			}
		}
		dst, text = append(dst, "_x"...), rest
	}
}
