// Package export writes database rows to Excel workbooks in a zip, in constant memory.
//
// Every row appears once, in order, from one snapshot, and nothing is written to the database.
// [Write] sends the result to any writer, and a [Handler] offers it as a download.
package export

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
	"github.com/bulkbench/bulkbench/strategies/option"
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
	// Waiting, if set, is told what the export is waiting for when a lock has held it up for a second.
	Waiting func(option.Message)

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
	// Strategy is the full name of the strategy that ran.
	Strategy string `json:"-"`
	// Notices is what the user should be told, such as which values were not written as they are stored.
	Notices []option.Message `json:"-"`
}

// Write exports src to w. After an error, what w has been given is not a whole file: discard it.
func Write(ctx context.Context, w io.Writer, src Source, opts Options) (Result, error) {
	opts, err := opts.withDefaults(src)
	if err != nil {
		return Result{}, err
	}
	choice, _ := Strategies().Parse(opts.Strategy) // which is valid

	group, groupCtx := errgroup.WithContext(ctx)
	rows := newQueue(groupCtx, opts)
	in, out := &reader{src: src, opts: opts}, &output{opts: opts, rows: rows}
	group.Go(func() error {
		err := in.read(groupCtx, fetchAxis.Pick(choice), rows.put)
		if err == nil {
			rows.end()
		}
		return err
	})
	group.Go(func() error { return out.write(groupCtx, w, writeAxis.Pick(choice), packAxis.Pick(choice)) })
	if err := group.Wait(); err != nil {
		// Drivers have their own words for an interrupt.
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	if in.usedCursor {
		choice[fetchAxis.Name] = "cursor"
	}
	return Result{
		Rows: rows.taken, Files: out.files, Truncated: out.tally.total(truncated), TempBytes: out.temp.Peak(),
		Strategy: Strategies().Name(choice), Notices: append(in.notices, out.tally.notices()...),
	}, nil
}

// Scan reads the rows that [Write] would and counts them. No export can be faster.
func Scan(ctx context.Context, src Source) (rows int64, err error) {
	opts, err := Options{}.withDefaults(src)
	if err != nil {
		return 0, err
	}
	err = (&reader{src: src, opts: opts}).read(ctx, fetchCursor, func(b *snapshot.Batch) error {
		rows += int64(b.Rows())
		b.Release()
		return nil
	})
	return rows, err
}

// Validate refuses options that no source could meet.
func (o Options) Validate() error {
	if _, err := Strategies().Parse(o.Strategy); err != nil {
		return option.Invalidf("%w", err)
	}
	return cmp.Or(option.NotNegative("Workers", o.Workers), option.NotNegative("RowsPerFile", o.RowsPerFile))
}

// maxWorkers bounds memory and connections. One database cannot keep more encoders busy.
const maxWorkers = 12

func (o Options) withDefaults(src Source) (Options, error) {
	if err := cmp.Or(o.Validate(), src.validate()); err != nil {
		return o, err
	}
	o.Workers = min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), maxWorkers)
	o.RowsPerFile = cmp.Or(o.RowsPerFile, DefaultRowsPerFile)
	o.Name = fileName(cmp.Or(o.Name, src.Table, "export"))
	o.Location = cmp.Or(o.Location, time.UTC)
	o.sheetRows, o.sheetBytes = cmp.Or(o.sheetRows, xlsx.MaxRows-1), cmp.Or(o.sheetBytes, xlsx.MaxSheetBytes)
	return o, nil
}
