package topip

import (
	"bytes"
	"context"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// batchText is how much text makes a batch: little enough to stay in the first-level cache between steps.
const batchText = 16 << 10

// scanLines reads input whose fields part at runs of blanks.
func (j *job) scanLines(ctx context.Context, readerOf func(worker int) *reader) error {
	return j.inputs.Each(ctx, j.plan, func(file int, source blocks.Source, plan blocks.Plan) error {
		source.MaxWindow = j.source.MaxWindow
		in, err := records.OpenLines(ctx, source, j.Format)
		if err != nil {
			return err
		}
		defer in.Close()
		if j.Field == "" && j.After == "" {
			if err := askForFormat(ctx, in); err != nil {
				return err
			}
		}
		if j.After == "" {
			plan.Shorten = j.shorten
		}
		return in.Scan(ctx, plan, blocks.Lines, func(worker int, block *blocks.Block) error {
			r := readerOf(worker)
			records.EndLinesAtCR(block)
			for data, line := block.Data, block.Line; len(data) > 0; {
				text := data
				if len(text) > batchText {
					text = text[:batchText+bytes.IndexByte(text[batchText:], '\n')+1]
				}
				data, line = data[len(text):], line+int64(r.addLines(text, file, line))
				if err := r.flush(); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// shorten lets lines be of any length. It leaves enough of one to suggest another field from.
func (j *job) shorten(unfinished []byte) []byte {
	if len(unfinished) <= sampleLength {
		return unfinished
	}
	return address.Shorten(unfinished, j.position())
}

// addLines fills the batch from whole lines, and returns their number.
// Each step runs over all the lines before the next, so that no line waits for the one before.
func (r *reader) addLines(text []byte, file int, firstLine int64) (lines int) {
	starts := resize(&r.starts, 2+min(len(text), batchText)+2*address.Padding)
	lines = len(r.parser.LineEnds(text, starts[1:]))
	line := func(i int) []byte { return text[starts[i]:starts[i+1]] }
	fields := starts[:lines]
	if r.field > 1 {
		fields = resize(&r.fields, lines)
		for i := range fields {
			if fields[i] = starts[i] + uint32(address.FieldStart(line(i), r.field)); r.isComment(line(i)) {
				fields[i] = starts[i+1] - 1
			}
		}
		for i := 0; i < lines && r.lines.Example.Text == nil; i++ {
			if _, ok := r.parser.Parse(address.UpToBlank(text[fields[i]:])); ok {
				r.lines.Example = newSample(line(i), file, firstLine+int64(i))
			}
		}
	}
	for _, i := range r.addUsual(text, fields) {
		line, field := line(int(i)), text[fields[i]:starts[i+1]]
		if len(r.after) == 0 {
			field = address.Field(field, 1)
		}
		if !r.isComment(line) && !r.add(field) && len(address.Field(line, 1)) > 0 {
			r.lines.skip(line, file, firstLine+int64(i))
		}
	}
	return lines
}

func (r *reader) isComment(line []byte) bool {
	return line[0] == '#' || r.Format.Comment != "" && line[0] == r.Format.Comment[0]
}
