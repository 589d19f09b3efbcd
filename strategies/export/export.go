// Package export writes database rows to Excel workbooks in a zip, in constant memory.
//
// Every row appears once, in order, from one snapshot, and nothing is written to the database.
// [Write] sends the result to any writer, and a [Handler] offers it as a download.
package export

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

// DefaultRowsPerFile is the number of rows in a part, not counting its header.
const DefaultRowsPerFile = 100_000

// Options say how to export. The zero value is the best strategy, writing a zip.
type Options struct {
	// Strategy is a name from [Strategies]. Axes that it leaves out keep their default.
	Strategy string
	// Workers is the number of encoders, and of connections for pages. Zero means one per core.
	Workers int

	// RowsPerFile is the size of each part of the zip. Zero means [DefaultRowsPerFile].
	RowsPerFile int
	// Workbook writes one xlsx file in place of a zip of parts.
	Workbook bool
	// Name begins the names of the parts. It defaults to the table's name, or "export".
	Name string

	// Location is the zone in which to show times that have one. Nil means UTC.
	Location *time.Location
	// Truncate cuts text at Excel's limit for a cell. Without it, longer text is an [ErrTooLong].
	Truncate bool

	// Progress, if set, is told how many more rows have been read.
	Progress func(rows int)

	// The limits of a sheet, below its header. Tests lower them.
	sheetRows  int
	sheetBytes int64
}

// Result describes a finished export.
type Result struct {
	Rows int64 `json:"rows"`
	// Files counts the workbooks.
	Files int `json:"files"`
	// Truncated counts the cells that [Options.Truncate] cut.
	Truncated int64 `json:"truncated"`
	// TempBytes is the most temporary disk that was in use.
	TempBytes int64 `json:"-"`
	// Notes say where the strategy had to differ from the one asked for.
	Notes []string `json:"-"`
}

// Write exports src to w. After an error, what w has been given is not a whole file: discard it.
func Write(ctx context.Context, w io.Writer, src Source, opts Options) (Result, error) {
	choice, err := Strategies().Parse(opts.Strategy)
	if err != nil {
		return Result{}, err
	}
	if opts, err = opts.withDefaults(src); err != nil {
		return Result{}, err
	}

	var result Result
	group, groupCtx := errgroup.WithContext(ctx)
	rows := newQueue(groupCtx, opts)
	group.Go(func() error {
		notes, err := read(groupCtx, src, opts, fetchAxis.Pick(choice), rows.put)
		if result.Notes = notes; err == nil {
			rows.end()
		}
		return err
	})
	out := &output{opts: opts, rows: rows}
	group.Go(func() error { return out.write(groupCtx, w, writeAxis.Pick(choice), packAxis.Pick(choice)) })
	if err := group.Wait(); err != nil {
		// Drivers have their own words for an interrupt.
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	result.Rows, result.Files, result.Truncated, result.TempBytes = rows.taken, out.files, out.truncated.Load(), out.temp.Peak()
	return result, nil
}

// Scan reads the rows that [Write] would and counts them. No export can be faster.
func Scan(ctx context.Context, src Source) (rows int64, err error) {
	opts, err := Options{}.withDefaults(src)
	if err != nil {
		return 0, err
	}
	_, err = read(ctx, src, opts, fetchCursor, func(b *snapshot.Batch) error {
		rows += int64(b.Rows())
		b.Release()
		return nil
	})
	return rows, err
}

// maxWorkers bounds memory and connections. One database cannot keep more encoders busy.
const maxWorkers = 12

func (o Options) withDefaults(src Source) (Options, error) {
	if o.Workers < 0 || o.RowsPerFile < 0 {
		return o, errors.New("the numbers of workers and of rows per file cannot be negative")
	}
	o.Workers = min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), maxWorkers)
	o.RowsPerFile = cmp.Or(o.RowsPerFile, DefaultRowsPerFile)
	o.Name = fileName(cmp.Or(o.Name, src.Table, "export"))
	o.Location = cmp.Or(o.Location, time.UTC)
	o.sheetRows, o.sheetBytes = cmp.Or(o.sheetRows, xlsx.MaxRows-1), cmp.Or(o.sheetBytes, xlsx.MaxSheetBytes)
	return o, src.check()
}
