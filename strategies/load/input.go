package load

import (
	"bytes"
	"context"
	"errors"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

// input is an open CSV or text file.
type input interface {
	// names returns the names of the fields, or nil if they have none, and how many there are.
	names() ([]string, int)
	// read checks each row against the fields' columns and adds it to out, in file order.
	read(ctx context.Context, rules rules, out *batch.Builder) error
	// result tells what read passed over.
	result() Result
	close()
}

// reading is how every strategy reads. One core parses many times faster than a database stores.
func reading() axis.Choice { return axis.Choice{"read": "bufio", "fanout": "serial", "parse": "simd"} }

func openInput(ctx context.Context, source blocks.Source, options Options) (input, error) {
	if options.Lines != "" {
		return openLines(ctx, source, options)
	}
	return openCSV(ctx, source, options)
}

// rules say what a row must be like.
type rules struct {
	fields []*column.Column
	// noNUL refuses the NUL character.
	noNUL bool
}

var (
	errNUL     = errors.New("the text holds a NUL character, which PostgreSQL cannot store; remove it, or check --encoding")
	errUnnamed = errors.New("the column has a value and no name; name it in the header, or name them all with --columns")
)

// checkText checks what holds for all text, and so can be checked for many values at once.
func (r rules) checkText(text []byte, valid func([]byte) bool) error {
	if !valid(text) {
		return blocks.ErrEncoding
	}
	if r.noNUL && bytes.IndexByte(text, 0) >= 0 {
		return errNUL
	}
	return nil
}

// addValue adds a value that is not NULL.
func addValue(out *batch.Builder, c *column.Column, text []byte) (err error) {
	if !c.TakesAnything() {
		if text, err = c.Convert(text); err != nil {
			return err
		}
	}
	out.Add(text)
	return nil
}
