// Package sheets reads the cells of an xlsx file, to check an export. It shares no code with any
// of the writers, and is quick enough to read millions of rows after a timed run.
package sheets

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
)

// Cell is a cell that is not empty. Its value is spelled as its kind says.
type Cell struct {
	// Column counts from 0.
	Column int
	Kind   datagen.CellKind
	Value  []byte
}

// Read gives use each row of each sheet in order, with its number in the sheet, from 1.
// The cells are valid during the call.
func Read(workbook []byte, use func(number int, row []Cell) error) error {
	files, err := zip.NewReader(bytes.NewReader(workbook), int64(len(workbook)))
	if err != nil {
		return err
	}
	paths, err := sheetPaths(files)
	if err != nil {
		return err
	}
	var s scanner
	if s.dateStyles, err = dateStyles(files); err != nil {
		return err
	}
	if s.shared, err = sharedStrings(files); err != nil {
		return err
	}
	for _, name := range paths {
		text, err := fs.ReadFile(files, name)
		if err == nil {
			err = s.scan(text, use)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func decode(files fs.FS, name string, into any) error {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	return xml.Unmarshal(text, into)
}

func sheetPaths(files fs.FS) (paths []string, err error) {
	var book struct {
		Sheets []struct {
			ID string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	if err := errors.Join(decode(files, "xl/workbook.xml", &book), decode(files, "xl/_rels/workbook.xml.rels", &links)); err != nil {
		return nil, err
	}
	for _, sheet := range book.Sheets {
		for _, link := range links.All {
			if link.ID != sheet.ID {
				continue
			}
			target, absolute := strings.CutPrefix(link.Target, "/")
			if !absolute {
				target = path.Join("xl", target)
			}
			paths = append(paths, target)
		}
	}
	if len(paths) == 0 || len(paths) != len(book.Sheets) {
		return nil, errors.New("the list of sheets is broken")
	}
	return paths, nil
}

// dateStyles says of each style whether it shows a number as a date or time.
func dateStyles(files fs.FS) ([]bool, error) {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Formats []format `xml:"numFmts>numFmt"`
		Styles  []format `xml:"cellXfs>xf"`
	}
	if err := decode(files, "xl/styles.xml", &sheet); err != nil {
		return nil, err
	}
	dates := make([]bool, len(sheet.Styles))
	for i, style := range sheet.Styles {
		dates[i] = 14 <= style.ID && style.ID <= 22 || 45 <= style.ID && style.ID <= 47 // built in
		for _, f := range sheet.Formats {
			if f.ID == style.ID {
				dates[i] = strings.ContainsAny(f.Code, "yYhH")
			}
		}
	}
	return dates, nil
}

func sharedStrings(files fs.FS) ([]string, error) {
	var table struct {
		Items []string `xml:"si>t"`
	}
	if err := decode(files, "xl/sharedStrings.xml", &table); !errors.Is(err, fs.ErrNotExist) {
		return table.Items, err
	}
	return nil, nil
}
