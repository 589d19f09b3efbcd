// Package batch holds rows on their way to a database, in a few flat arrays that are reused.
package batch

// null marks an entry of Rows.ends whose value is NULL.
const null = 1 << 31

// A Place is a line of one of the inputs. Places are in the order of the rows, and none is zero.
type Place int64

// lineBits leaves room for 16 million inputs of 500 billion lines.
const lineBits = 39

// PlaceOf returns the place of a line in the input with the given index.
func PlaceOf(input int, line int64) Place { return Place(input)<<lineBits | Place(line) }

// Input returns the index of the input.
func (p Place) Input() int { return int(p >> lineBits) }

// Line returns the line within the input.
func (p Place) Line() int64 { return int64(p & (1<<lineBits - 1)) }

// Rows is a run of rows of one width.
type Rows struct {
	Width int
	// Places says where each row came from.
	Places []Place

	data []byte
	// ends holds where the first value starts in data, and then where each one ends.
	ends []uint32
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.Places) }

// Values returns the number of values, which are numbered row by row.
func (r *Rows) Values() int { return len(r.ends) - 1 }

// Size returns about how much memory the rows take.
func (r *Rows) Size() int { return len(r.data) + 4*len(r.ends) + 8*len(r.Places) }

// Value returns a value's text, and false if it is NULL.
func (r *Rows) Value(i int) ([]byte, bool) {
	end := r.ends[i+1]
	return r.data[r.ends[i]&^null : end&^null], end&null == 0
}

// Text returns the text of all values, end to end.
func (r *Rows) Text() []byte { return r.data[r.ends[0]&^null : r.ends[len(r.ends)-1]&^null] }

// Slice returns some of the rows, without copying them.
func (r *Rows) Slice(from, to int) *Rows {
	return &Rows{Width: r.Width, Places: r.Places[from:to], data: r.data, ends: r.ends[from*r.Width : to*r.Width+1]}
}

// Limits say when a batch is full. One row may take it past Bytes.
type Limits struct {
	Rows, Bytes int
	// RampUp makes the first two batches a sixteenth and a quarter as large, so that the database starts sooner.
	RampUp bool
	// Round, if set, lowers a number of rows to one that the database likes.
	Round func(rows int) int
}

// RampSteps is how many times smaller the first batch is under [Limits.RampUp].
const RampSteps = 16

// A Builder collects rows, and hands them over whenever they fill a batch.
type Builder struct {
	rows   *Rows
	limits Limits
	emit   Emit
	// shrink divides the limits of the present batch, which gives mostRows and mostBytes.
	shrink, mostRows, mostBytes int
}

// Emit takes a full batch. It returns one whose memory may be reused, or nil.
type Emit func(full *Rows) (spare *Rows, err error)

// NewBuilder returns a builder of rows that have width values each.
func NewBuilder(width int, limits Limits, emit Emit) *Builder {
	b := &Builder{rows: &Rows{Width: width, ends: []uint32{0}}, limits: limits, emit: emit}
	if b.setShrink(1); limits.RampUp {
		b.setShrink(RampSteps)
	}
	return b
}

func (b *Builder) setShrink(shrink int) {
	b.shrink, b.mostRows, b.mostBytes = shrink, b.limits.Rows/shrink, b.limits.Bytes/shrink
}

// Add copies a value into the current row.
func (b *Builder) Add(text []byte) {
	r := b.rows
	r.data = append(r.data, text...)
	r.ends = append(r.ends, uint32(len(r.data)))
}

// AddNull adds a NULL to the current row.
func (b *Builder) AddNull() { b.rows.ends = append(b.rows.ends, uint32(len(b.rows.data))|null) }

// DropRow forgets the values of the current row.
func (b *Builder) DropRow() {
	r := b.rows
	last := r.Len() * r.Width
	r.ends, r.data = r.ends[:last+1], r.data[:r.ends[last]&^null]
}

// EndRow completes the current row.
func (b *Builder) EndRow(place Place) error {
	r := b.rows
	r.Places = append(r.Places, place)
	if r.Len() < b.mostRows && r.Size() < b.mostBytes {
		return nil
	}
	return b.Flush()
}

// Flush hands over the rows so far, if there are any.
func (b *Builder) Flush() error {
	if b.rows.Len() == 0 {
		return nil
	}
	width, values, rows, size := b.rows.Width, len(b.rows.ends), b.rows.Len(), min(len(b.rows.data), b.mostBytes)
	growth := min(b.shrink, 4)
	if b.setShrink(b.shrink / growth); b.limits.Round != nil {
		// The next batch aims at the number of rows that would have fit, with an eighth to spare.
		b.mostRows = min(b.mostRows, b.limits.Round(max(b.mostBytes/8*7/(b.rows.Size()/rows), 1)))
	}
	spare, err := b.emit(b.rows)
	if spare == nil || growth > 1 {
		spare = &Rows{Places: make([]Place, rows*growth+growth), ends: make([]uint32, values*growth), data: make([]byte, size*growth+size/8)}
	}
	b.rows = &Rows{Width: width, Places: spare.Places[:0], data: spare.data[:0], ends: append(spare.ends[:0], 0)}
	return err
}
