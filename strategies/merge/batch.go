package merge

import (
	"context"
	"errors"
)

const (
	// A batch is this much of the input, or this many files: enough to hide the hand-off.
	batchBytes, maxBatchFiles = 512 << 10, 64
	// smallFile is the size up to which reading a file at once beats opening it again.
	smallFile = 16 << 10
	// maxBatchText bounds the text that rewriting may add to a batch.
	maxBatchText = 2 * chunkSize
)

var errBatchFull = errors.New("batch full")

// A batch is the outcome of inspecting the inputs from start up to end.
type batch struct {
	start, end int
	done       chan error

	// text holds the rows of the small files. The others go in between, later.
	text  []byte
	later []deferred
	bytes int64

	input input
	head  []byte
}

// A deferred file has its place at an offset in a batch's text.
type deferred struct {
	at int
	span
	// rewrite says that only the span's index is known.
	rewrite bool
}

func (b *batch) reset(start, end int) {
	b.start, b.end, b.text, b.later, b.bytes = start, end, b.text[:0], b.later[:0], 0
	b.done = make(chan error, 1)
}

func (b *batch) inspect(ctx context.Context, m *merger) {
	defer m.onCore()()
	var err error
	for i := b.start; i < b.end && err == nil; i++ {
		err = b.add(ctx, m, i)
	}
	b.bytes = max(b.bytes, int64(len(b.text))) // Decompressing and filling in blanks make more of a file.
	b.done <- err
}

func (b *batch) add(ctx context.Context, m *merger, i int) error {
	if m.inputs.stream(i) != nil {
		b.rewriteLater(i)
		return nil
	}
	in := &b.input
	err := in.open(m.inputs, i)
	if err != nil {
		return err
	}
	defer in.close()
	headSize := m.form.headSize()
	if b.bytes += in.size; in.size <= smallFile {
		headSize = smallFile
	} else {
		// On a cold disk its header, its end and its body would be three waits.
		in.handle.readAhead(min(in.size, batchBytes))
	}
	if b.head, err = in.readHead(b.head, headSize); err != nil {
		return err
	}
	var shuffled bool
	if b.text, shuffled = m.appendShuffled(b.text, in, b.head); shuffled {
		return nil
	}
	v, err := m.inspect(ctx, in, b.head)
	switch {
	case err != nil:
		return err
	case v.table != nil:
		defer v.table.Close()
		return b.rewrite(ctx, m, v.table)
	case v.body.end <= int64(len(b.head)):
		b.text = append(b.text, b.head[v.body.start:v.body.end]...)
	default:
		b.later = append(b.later, deferred{at: len(b.text), span: v.body})
	}
	b.text = append(b.text, v.lineEnd...)
	return nil
}

// rewrite does it now if the rows fit. Their length is not known until then.
func (b *batch) rewrite(ctx context.Context, m *merger, t *table) error {
	before := len(b.text)
	if int64(before)+t.file.size <= maxBatchText {
		if err := m.rewrite(ctx, t, b, 1); !errors.Is(err, errBatchFull) {
			return err
		}
	}
	b.text = b.text[:before]
	b.rewriteLater(t.file.index)
	return nil
}

func (b *batch) rewriteLater(i int) {
	b.later = append(b.later, deferred{at: len(b.text), span: span{index: i}, rewrite: true})
}

// Write adds rewritten rows to the text.
func (b *batch) Write(rows []byte) (int, error) {
	if len(b.text)+len(rows) > maxBatchText {
		return 0, errBatchFull
	}
	b.text = append(b.text, rows...)
	return len(rows), nil
}
