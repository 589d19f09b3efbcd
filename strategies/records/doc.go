// Package records is the one CSV reader that every task uses.
//
// [Open] settles a file's form once: delimiter, line ends, title lines and
// header. [Reader.Scan] then hands workers batches of the wanted columns, found
// by one of the parsers on the [Parse] axis. [Sniff] and [Record] offer the same
// rules on plain byte slices.
package records
