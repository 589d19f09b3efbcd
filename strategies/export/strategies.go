package export

import (
	"context"
	"io"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

// A fetcher gives emit the rows in order, in at least one batch.
type fetcher func(ctx context.Context, r *reader, emit emitter) error

type emitter = func(*snapshot.Batch) error

// A writer turns batches of rows into workbooks.
type writer struct {
	// start returns the function that writes each workbook of one export.
	start func(*layout) workbookFunc
	// pooled says that a workbook is the work of one goroutine, so several must be written at once.
	// Otherwise they are written one by one.
	pooled bool
}

type workbookFunc func(ctx context.Context, w io.Writer, next rowIterator) error

// A packer puts workbooks into a zip.
type packer interface {
	// add returns the place for the next part. Several may be open, and they may close in any order.
	add(ctx context.Context, name string) (io.WriteCloser, error)
	// finish completes the zip once every part is closed.
	finish(ctx context.Context) error
	// release frees what the packer holds, whether or not it has finished.
	release()
}

type newPacker func(w io.Writer, temp *spill.Dir) packer

var (
	fetchAxis = axis.Of[fetcher]{Name: "fetch", Values: []axis.Value[fetcher]{
		{Name: "memory", Impl: fetchMemory},
		{Name: "offset", Impl: fetchOffset},
		{Name: "ranges", Impl: fetchRanges},
		{Name: "cursor", Impl: fetchCursor},
	}}
	writeAxis = axis.Of[writer]{Name: "write", Values: []axis.Value[writer]{
		{Name: "excelize", Impl: writer{startExcelize, true}},
		{Name: "streamwriter", Impl: writer{startStreamWriter, true}},
		{Name: "direct", Impl: writer{startDirect, false}},
		{Name: "guided", Impl: writer{startGuided, false}},
	}}
	packAxis = axis.Of[newPacker]{Name: "pack", Values: []axis.Value[newPacker]{
		{Name: "files", Impl: newFilePacker},
		{Name: "stream", Impl: newStreamPacker},
	}}
)

// Strategies returns the ways to export: how rows are fetched, how workbooks are written, and how
// they are packed.
func Strategies() axis.Space {
	const best = "fetch=cursor/write=guided/pack=stream"
	return axis.Space{
		Axes: []axis.Axis{fetchAxis, writeAxis, packAxis},
		Best: best,
		Ladder: []string{
			"fetch=memory/write=excelize/pack=files",
			"fetch=offset/write=streamwriter/pack=files",
			"fetch=ranges/write=streamwriter/pack=files",
			"fetch=ranges/write=direct/pack=files",
			"fetch=cursor/write=direct/pack=stream",
			best,
		},
	}
}
