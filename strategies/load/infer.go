package load

import (
	"context"
	"io"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// inferTypes fills in the types that are missing, from a pass over the whole input.
func (j *job) inferTypes(ctx context.Context, names, types []string) error {
	profiles, err := j.profile(ctx, len(names))
	j.points = map[int]byte{}
	var unread []string
	for i, p := range profiles {
		if names[i] == "" || types[i] != "" {
			continue
		}
		types[i], j.points[i] = p.Type(j.traits.Types), p.Point()
		switch {
		case p.NeedsDateFormat():
			unread = append(unread, names[i])
		case p.IsText() && (p.textAt > p.firstAt || p.HasBadDate()):
			j.notef("%q stays text because of %s, on line %d of %s", names[i], p.text, p.textAt.Line(), j.input.list().At(p.textAt.Input()).Name)
		case !p.IsText() && p.MayMerge():
			j.notef("%q stays text, since only some of its numbers end in zeros, as versions 3.1 and 3.10 do; %v makes it a decimal", names[i], option.Name("Types"))
		}
	}
	if unread != nil {
		j.notef("the dates in %s do not start with their year, and stay text without %v or %v",
			records.ListNames(unread), option.Name("DateFormat").To(column.DayFirst), option.Name("DateFormat").To(column.MonthFirst))
	}
	return err
}

// profile reads every value of each field, on all cores.
func (j *job) profile(ctx context.Context, fields int) ([]fieldProfile, error) {
	table, err := openTable(ctx, j.sourceFromStart(), j.Options)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	plan := records.Plan{}.WithDefaults()
	byWorker := make([][]fieldProfile, plan.Workers)
	_, err = table.Scan(ctx, plan, func(worker int, block *records.Block) error {
		if byWorker[worker] == nil {
			byWorker[worker] = make([]fieldProfile, fields)
		}
		style := column.Style{Delimiter: block.Reader.Delimiter, Point: j.Format.Decimal, DateFormat: j.DateFormat}
		for rows := range block.Batches() {
			rows.CheckNulls()
			for field := range rows.Columns {
				byWorker[worker][field].add(rows, field, style, &j.Format)
			}
		}
		return nil
	})
	total := make([]fieldProfile, fields)
	for _, profiles := range byWorker {
		for field, p := range profiles {
			total[field].merge(p)
		}
	}
	return total, err
}

// fieldProfile also keeps where a field's first value is, and the first that fits no type.
type fieldProfile struct {
	column.Profile
	firstAt, textAt batch.Place
	text            string
}

func (p *fieldProfile) add(rows *records.Batch, field int, style column.Style, format *records.Format) {
	cells := &rows.Columns[field]
	for row := 0; row < rows.Len && !p.IsText(); row++ {
		text := cells.Text(row)
		if len(text) == 0 && !cells.Quoted(row) || len(text) > 0 && format.IsNull(text) {
			continue
		}
		if p.firstAt == 0 {
			p.firstAt = batch.PlaceOf(rows.Reader().Index, rows.Line(row))
		}
		if p.Add(text, style); p.IsText() {
			p.textAt, p.text = batch.PlaceOf(rows.Reader().Index, rows.Line(row)), records.Excerpt(text)
		}
	}
}

func (p *fieldProfile) merge(other fieldProfile) {
	earlier := func(a, b batch.Place) bool { return a != 0 && (b == 0 || a < b) }
	if p.Merge(other.Profile); earlier(other.firstAt, p.firstAt) {
		p.firstAt = other.firstAt
	}
	if earlier(other.textAt, p.textAt) {
		p.textAt, p.text = other.textAt, other.text
	}
}

// A spool holds the bytes of a pipe, which could otherwise be read only once.
type spool struct {
	file *spill.File
	size int64
}

func (s *spool) Write(p []byte) (int, error) {
	_, err := s.file.Append(p)
	s.size += int64(len(p))
	return len(p), err
}

func (j *job) spoolPipes(ctx context.Context) (err error) {
	if j.inputs, err = blocks.ListInputs(j.source, j.Format.ListOptions()); err != nil {
		return err
	}
	j.spools = map[int]*spool{}
	for i := range j.inputs.Len() {
		if j.inputs.Reopens(i) {
			continue
		}
		file, err := j.spill.Create()
		if err != nil {
			return err
		}
		j.spools[i] = &spool{file: file}
		pipe, err := j.inputs.At(i).Raw(ctx)
		if err != nil {
			return err
		}
		_, err = io.Copy(j.spools[i], pipe)
		if _ = pipe.Close(); err != nil {
			return err
		}
	}
	return nil
}

// sourceFromStart returns the source for another pass.
func (j *job) sourceFromStart() blocks.Source {
	if len(j.spools) == 0 {
		return j.source
	}
	sources := make([]blocks.Source, j.inputs.Len())
	for i := range sources {
		if sources[i] = j.inputs.At(i); j.spools[i] != nil {
			sources[i] = blocks.Stream(sources[i].Name, io.NewSectionReader(j.spools[i].file, 0, j.spools[i].size))
		}
	}
	return blocks.Join(sources...)
}
