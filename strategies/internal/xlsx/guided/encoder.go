// Package guided is a deflate (RFC 1951) encoder for tables written as text.
//
// A general encoder hashes its way through every byte to discover that a row looks like the row
// above. Whoever wrote the text knows that already. Told where the values lie, this encoder makes
// one or two comparisons for each, and searches only what those leave uncovered. The hints decide
// speed and size, never correctness: every match is checked against the text.
package guided

// Field is the place of one value in the text.
type Field struct {
	Start, End uint32
	// Column is a small number shared by values that stand in the same markup.
	Column uint32
}

// Encoder holds the tables that are reused from call to call. Its zero value is ready.
type Encoder struct {
	splitter splitter
}

// Append compresses text, which must be shorter than 4 GiB, and appends it to dst. Fields are in
// the order of the text. The output ends on a byte boundary and refers to nothing before it, so
// pieces made in parallel can be joined. It lacks the final block that ends a deflate stream.
func (e *Encoder) Append(dst, text []byte, fields []Field) []byte {
	return appendBlock(dst, e.splitter.split(text, fields))
}
