package load

import (
	"bytes"
	"context"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// input is the open CSV or text files.
type input interface {
	// list returns the files, and name the one whose form and columns stand for all.
	list() *blocks.List
	name() string
	// names returns the names of the fields, or nil if they have none, and how many there are.
	names() ([]string, int)
	hasHeader() bool
	// read checks each row against the fields' columns and adds it to out, in file order.
	read(ctx context.Context, rules rules, out *batch.Builder) error
	// result tells what read passed over.
	result() Result
	close()
}

// inOrder is how every strategy reads. One core parses many times faster than a database stores.
func inOrder() axis.Choice { return axis.Choice{"read": "bufio", "fanout": "serial", "parse": "simd"} }

func (j *job) openInput(ctx context.Context, source blocks.Source) error {
	if j.source = source; j.InferTypes {
		if err := j.spoolPipes(ctx); err != nil {
			return err
		}
	}
	return j.reopenInput(ctx)
}

// reopenInput starts at the first row again.
func (j *job) reopenInput(ctx context.Context) error {
	open := openCSV
	if j.Lines != "" {
		open = openLines
	}
	in, err := open(ctx, j.sourceFromStart(), j.Options)
	if err != nil {
		return err
	}
	if j.input != nil {
		j.input.close()
	}
	j.input = in
	return nil
}

// rereadable reports whether the input holds no pipe, or only spooled ones.
func (j *job) rereadable() bool {
	list := j.input.list()
	for i := range list.Len() {
		if !list.Reopens(i) {
			return len(j.spools) > 0
		}
	}
	return true
}

func (j *job) closeInput() {
	if j.input != nil {
		j.input.close()
	}
	for _, s := range j.spools {
		s.file.Close()
	}
}

// errorAt returns an error that names a row's file and line.
func (j *job) errorAt(at batch.Place, err error) error {
	return &blocks.LineError{Input: j.input.list().At(at.Input()).Name, Line: at.Line(), Err: err}
}

// rules say what a row must be like.
type rules struct {
	fields []*column.Column
	// points holds the decimal marks that are known, by field.
	points map[int]byte
	// noNUL refuses the NUL character.
	noNUL bool
}

var (
	errNUL     = option.Errorf("the text holds a NUL character, which the database cannot store; remove it, or check %v", option.Name("Encoding"))
	errUnnamed = option.Errorf("the column has a value and no name; name it in the header, or name them all with %v", option.Name("Columns"))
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

func addNull(out *batch.Builder, c *column.Column) error {
	if c.Required {
		return column.ErrNull
	}
	out.AddNull()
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
