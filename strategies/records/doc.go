// Package records is the one reader of CSV files and logs that every task uses.
//
// [OpenTable] finds the wanted columns in any number of files, and [Table.Scan] hands
// workers batches of rows. A [Batch] gives a column as text, or as [Batch.Integers],
// [Batch.Decimals] or [Batch.Floats]. The zero [Format] and the zero [Plan] suit most files.
//
// Each file's form is settled once, from its first rows. Where those allow two readings,
// the error matches [ErrAmbiguous] and names the option that settles it.
//
// [Open] reads a single file. [Sniff], [Record] and [Picker] work on plain byte slices.
package records
