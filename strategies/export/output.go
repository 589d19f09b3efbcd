package export

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// output turns the queue's rows into workbooks, and those into a zip.
type output struct {
	opts Options
	rows *queue

	files int
	tally *tally
	temp  spill.Dir
}

// layout is what all workbooks of one export share.
type layout struct {
	opts    Options
	columns []xlsx.Column
	tally   *tally
}

func (o *output) write(ctx context.Context, w io.Writer, writer writer, newPacker newPacker) error {
	layout, err := o.layOut()
	if err != nil {
		return err
	}
	writeWorkbook := writer.start(layout)
	if o.opts.Workbook {
		o.files = 1
		return writeWorkbook(ctx, w, o.rows.part())
	}

	pack := newPacker(w, &o.temp)
	defer pack.release()
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(o.opts.Workers)
	err = o.eachPart(groupCtx, pack, func(part io.WriteCloser, next rowIterator) (err error) {
		fill := func() error {
			if err := writeWorkbook(groupCtx, part, next); err != nil {
				return err
			}
			return part.Close()
		}
		if !writer.pooled {
			return fill()
		}
		if next, err = next.collect(); err == nil {
			group.Go(fill)
		}
		return err
	})
	if err := finishGroup(group, err); err != nil {
		return err
	}
	return pack.finish(ctx)
}

// layOut fits the columns to the first rows, so that all parts look alike.
func (o *output) layOut() (*layout, error) {
	first, err := o.rows.peek()
	if err != nil {
		return nil, err
	}
	if len(first.Columns) > xlsx.MaxColumns {
		return nil, option.Errorf("there are %d columns, and a sheet holds %d; pick some with %v", len(first.Columns), xlsx.MaxColumns, option.Name("Columns"))
	}
	names := columnNames(first.Columns)
	for i, name := range names {
		// SQLite names an expression by its text, which may be anything.
		names[i] = string(xlsx.Clip([]byte(strings.ToValidUTF8(name, "\uFFFD"))))
	}
	sample, err := newConverter(o.opts, newTally(first.Columns)).convert(sheetBatch{Batch: first})
	if err != nil {
		return nil, err
	}
	o.tally = newTally(first.Columns)
	return &layout{o.opts, xlsx.Columns(names, sample), o.tally}, nil
}

// eachPart calls write for one part, and for more while there are rows.
func (o *output) eachPart(ctx context.Context, pack packer, write func(io.WriteCloser, rowIterator) error) error {
	for ctx.Err() == nil {
		o.files++
		part, err := pack.add(ctx, fmt.Sprintf("%s-%05d.xlsx", o.opts.Name, o.files))
		if err != nil {
			return err
		}
		if err := write(part, o.rows.part()); err != nil {
			return err
		}
		if rest, err := o.rows.peek(); err != nil || rest.Rows() == 0 {
			return err
		}
	}
	return ctx.Err()
}

// finishGroup waits for group. A member's failure comes before err, which it may have caused.
func finishGroup(group *errgroup.Group, err error) error {
	if failure := group.Wait(); failure != nil {
		return failure
	}
	return err
}

// addEntry begins a part in the zip.
func addEntry(archive *zip.Writer, name string) (io.Writer, error) {
	return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
}

// fileName makes text safe as the start of a file's name on any system.
func fileName(text string) string {
	const longest = 60 // characters, which leaves room within 255 bytes
	name := []rune(text)
	for i, r := range name {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) || i == 0 && r == '.' {
			name[i] = '_'
		}
	}
	return string(name[:min(len(name), longest)])
}
