package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A worker is what one goroutine keeps from block to block.
type worker struct {
	fileState
	columns []int
	kernels vector.Kernels
	// parsePlain is the chosen parser. The careful one takes the blocks that are not plain RFC 4180.
	parsePlain func()
	careful    *rowwise
	kept       *keptMasks // set by the parsers that work on masks
	// cancelled is asked for each batch, since a block may take seconds.
	cancelled func() error

	// rest is what is left of the block. It starts on line, and ends at the offset end.
	rest      []byte
	line, end int64
	plain     bool
	logState  any
	// afterFilter, if set, finishes the batch's late columns.
	afterFilter func()

	batch   Batch
	record  Record
	scratch []byte
	// rejected holds the lines of the batch that were rejected, since a row counts once however many of its fields are bad.
	rejected map[int64]bool
}

// fileState is the part of a worker that starts afresh with each file.
type fileState struct {
	reader      *Reader
	inFirstForm bool
	notations   map[int]Notation
	summary     Summary
	ending      ending
	// failed is the earliest of the bad rows that end the scan.
	failed *blocks.LineError
}

// workerFor returns a worker for a file. That is the one for the file before, if the two are read alike.
func workerFor(r *Reader, parser Parser, columns []int, before *worker) *worker {
	file := fileState{reader: r, inFirstForm: r.isInFirstForm(), notations: map[int]Notation{}}
	if w := before; w != nil && r.log == nil && w.reader.Syntax == r.Syntax && w.reader.RowFields == r.RowFields && slices.Equal(w.columns, columns) {
		if w.fileState = file; w.kept != nil {
			w.kept.text = nil
		}
		return w
	}
	w := &worker{fileState: file, columns: columns, kernels: vector.Portable(), rejected: map[int64]bool{}, cancelled: func() error { return nil }}
	w.batch = Batch{Columns: make([]Column, len(columns)), worker: w}
	if r.log != nil {
		if parser.start = newLogParser; parser.assembly {
			w.kernels = vector.Best()
		}
	}
	w.careful = newRowwise(w)
	w.parsePlain = parser.start(w)
	return w
}

// frame frames a chunk, and keeps its masks if the parser can use them.
func (w *worker) frame(data []byte, general blocks.Framer) (length, lines int) {
	if w.kept == nil {
		return general(data)
	}
	if len(data) > maxKeptText || w.reader.departsIn(data) {
		w.kept.text = nil
		return general(data)
	}
	return w.kept.frame(data, &w.kernels, w.reader.Delimiter, general)
}

func (w *worker) begin(b *blocks.Block) {
	if w.reader.log != nil {
		EndLinesAtCR(b)
	}
	w.rest, w.line, w.end, w.logState = b.Data, b.Line, b.Offset+int64(len(b.Data)), b.State
	w.plain = w.reader.log != nil || !w.reader.departsIn(b.Data)
}

// offset returns where the rest starts in the input.
func (w *worker) offset() int64 { return w.end - int64(len(w.rest)) }

func (w *worker) batches(yield func(*Batch) bool) {
	for len(w.rest) > 0 && w.failure() == nil {
		if w.plain {
			w.parsePlain()
		} else {
			w.careful.parse(window, w.careful.splitCarefully)
		}
		if w.batch.Len == 0 {
			continue
		}
		w.summary.Rows += int64(w.batch.Len)
		if w.checkBatch(); !yield(&w.batch) {
			return
		}
	}
}

// reject accounts for a bad row. Its column is [Absent] if the whole row is at fault.
func (w *worker) reject(line int64, column int, cause error) {
	bad := &blocks.LineError{Input: w.reader.Name(), Line: line, Err: cause}
	if column != Absent {
		bad.Column = w.reader.describe(column)
	}
	if !w.reader.Format.skips(cause) {
		w.fail(bad)
		return
	}
	w.summary.Bad++
	w.summary.addExample(w.reader.Index, bad)
}

// rejectMalformed is reject for a record that is in no batch.
func (w *worker) rejectMalformed(line int64, column int, cause error) {
	w.summary.Malformed++
	w.reject(line, column, cause)
}

func (w *worker) fail(bad *blocks.LineError) {
	if w.failed == nil || bad.Line < w.failed.Line {
		w.failed = bad
	}
}

func (w *worker) failure() error {
	if w.failed == nil {
		return w.cancelled()
	}
	return withSkipBadHint(w.failed)
}
