package export

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/suite/sheets"
)

// exportChecker reads an export's cells back. Reading them takes longer than writing them, so it
// remembers each workbook by its SHA-256.
type exportChecker struct{ known sync.Map }

type workbookSummary struct {
	header string
	rows   datagen.SheetDigest
}

// answer gives the header, which every sheet must have, and the digest of the rows below.
func (c *exportChecker) answer(ctx context.Context, output string) ([]byte, error) {
	archive, err := zip.OpenReader(output)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	if len(archive.File) == 0 {
		return nil, errors.New("the zip is empty")
	}
	parts := make([]workbookSummary, len(archive.File))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for i, file := range archive.File {
		group.Go(func() (err error) {
			if parts[i], err = c.summary(ctx, file); err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var all datagen.SheetDigest
	for i, part := range parts {
		if part.header != parts[0].header {
			return nil, fmt.Errorf("%s has another header than the first part", archive.File[i].Name)
		}
		all.Append(part.rows)
	}
	return fmt.Appendf(nil, "%s\n%s\n", parts[0].header, all), nil
}

func (c *exportChecker) summary(ctx context.Context, file *zip.File) (s workbookSummary, err error) {
	if err := ctx.Err(); err != nil {
		return s, err
	}
	entry, err := file.Open()
	if err != nil {
		return s, err
	}
	defer entry.Close()
	workbook, err := io.ReadAll(entry)
	if err != nil {
		return s, err
	}
	key := sha256.Sum256(workbook)
	if known, ok := c.known.Load(key); ok {
		return known.(workbookSummary), nil
	}
	if s, err = summarize(workbook); err == nil {
		c.known.Store(key, s)
	}
	return s, err
}

func summarize(workbook []byte) (s workbookSummary, err error) {
	var description []byte
	err = sheets.Read(workbook, func(number int, row []sheets.Cell) error {
		if number == 1 {
			names := make([]string, len(row))
			for i, cell := range row {
				names[i] = string(cell.Value)
			}
			header := strings.Join(names, ",")
			if s.header != "" && s.header != header {
				return errors.New("the sheets have different headers")
			}
			s.header = header
			return nil
		}
		description = description[:0]
		for _, cell := range row {
			description = datagen.AppendCell(description, cell.Column, cell.Kind, cell.Value)
		}
		s.rows.AddRow(datagen.HashRow(description))
		return nil
	})
	return s, err
}
