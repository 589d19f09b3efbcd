package export

import (
	"context"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

// sheetWriter writes one workbook at a time with our own encoder. Each batch of rows is converted,
// written as XML and deflated on its own, so all workers share even a single sheet.
type sheetWriter struct {
	columns []xlsx.Column
	idle    chan *worker
	markup  *xlsx.Encoder
	// maxBytes limits a sheet's XML.
	maxBytes int64
}

type worker struct {
	converter *converter
	encoder   *xlsx.Encoder
}

func newSheetWriter(l *layout, compressor func() xlsx.Compressor) *sheetWriter {
	workers := l.opts.Workers
	if workers > 1 {
		workers++ // one is often waiting for its turn
	}
	s := &sheetWriter{
		columns:  l.columns,
		idle:     make(chan *worker, workers),
		markup:   xlsx.NewEncoder(len(l.columns), compressor()),
		maxBytes: l.opts.sheetBytes,
	}
	for range workers {
		s.idle <- &worker{newConverter(l.opts, l.tally), xlsx.NewEncoder(len(l.columns), compressor())}
	}
	return s
}

func (s *sheetWriter) write(ctx context.Context, w io.Writer, next rowIterator) error {
	sheet := &openSheet{book: xlsx.NewWorkbook(w, s.columns, s.markup), maxBytes: s.maxBytes}
	if err := sheet.begin(); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	err := next.each(func(r sheetBatch) error {
		firstRow, err := sheet.reserve(ctx, r)
		if err != nil {
			return err
		}
		worker, err := receive(ctx, s.idle)
		if err != nil {
			return err
		}
		turn := sheet.order.Next()
		group.Go(func() error {
			chunk, err := worker.encode(r, firstRow)
			// Waiting even to fail makes the error that of the earliest row.
			if err := turn.Wait(ctx); err != nil {
				return err
			}
			if err == nil {
				err = sheet.book.Append(chunk)
			}
			if err == nil {
				turn.Done()
				s.idle <- worker
			}
			return err
		})
		return nil
	})
	if err := finishGroup(group, err); err != nil {
		return err
	}
	return sheet.book.Close()
}

func (w *worker) encode(r sheetBatch, firstRow int) (xlsx.Chunk, error) {
	defer r.Release()
	cells, err := w.converter.convert(r)
	if err != nil {
		return xlsx.Chunk{}, err
	}
	return w.encoder.Encode(cells, firstRow), nil
}

// openSheet hands out the rows of a workbook's last sheet before they are written.
type openSheet struct {
	book  *xlsx.Workbook
	order ordered.Sequence

	nextRow int
	// bytes bounds the size of the XML, counting rows that are still being encoded.
	bytes, maxBytes int64
}

const firstDataRow = 2

func (s *openSheet) begin() error {
	err := s.book.NewSheet()
	s.nextRow, s.bytes = firstDataRow, s.book.SheetBytes()
	return err
}

// reserve returns the number of the batch's first row, on a new sheet if need be.
func (s *openSheet) reserve(ctx context.Context, r sheetBatch) (firstRow int, err error) {
	size := xlsx.MaxBytes(len(r.Values), r.Size())
	if r.newSheet || s.bytes+size > s.maxBytes {
		if err := s.order.Drain(ctx); err != nil {
			return 0, err
		}
		// With nothing under way the size is known, and is usually far below the bound.
		s.bytes = s.book.SheetBytes()
		if r.newSheet || s.bytes+size > s.maxBytes && s.nextRow > firstDataRow {
			err = s.begin()
		}
	}
	firstRow = s.nextRow
	s.nextRow += r.Rows()
	s.bytes += size
	return firstRow, err
}
