package merge

import (
	"bufio"
	"context"
)

// blockSize is large enough to make system calls rare, and small enough to stay in the processor's cache.
const blockSize = 256 << 10

// A copier appends a span of an open file to the output, and then the line end that it lacks, if any.
type copier func(in *input, body span, lineEnd string) error

// appending is the method that takes the files one after another. The buffer
// that start is given leads to the output; a copier that goes round it flushes it first.
func appending(start func(m *merger, w *bufio.Writer) copier) method {
	return func(ctx context.Context, m *merger) error {
		w := bufio.NewWriterSize(m.out, blockSize)
		a := appender{m: m, w: w, copy: start(m, w)}
		w.Write(m.form.opening)
		for i := range m.inputs.len() {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := a.add(ctx, i); err != nil {
				return err
			}
		}
		return w.Flush()
	}
}

type appender struct {
	m    *merger
	w    *bufio.Writer
	copy copier

	head, rows []byte
}

func (a *appender) add(ctx context.Context, i int) error {
	if a.m.inputs.stream(i) != nil {
		return a.m.rewriteInput(ctx, i, a.w)
	}
	in, err := a.m.inputs.open(i)
	if err != nil {
		return err
	}
	defer in.close()
	if a.head, err = in.readHead(a.head, a.m.form.headSize()); err != nil {
		return err
	}
	var shuffled bool
	if a.rows, shuffled = a.m.appendShuffled(a.rows[:0], in, a.head); shuffled {
		_, err := a.w.Write(a.rows)
		return err
	}
	v, err := a.m.inspect(ctx, in, a.head)
	switch {
	case err != nil:
		return err
	case v.table != nil:
		defer v.table.Close()
		return a.m.rewrite(ctx, v.table, a.w, a.m.cores)
	case v.body.len() == 0:
		return nil
	}
	return a.copy(in, v.body, v.lineEnd)
}
