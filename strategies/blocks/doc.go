// Package blocks finds a task's inputs, cuts them into blocks of whole records
// and hands those to workers. It holds three axes that the tasks share: [Read], how
// bytes get into memory, [Inflate], what decodes gzip, and [FanOut], how work reaches the cores.
//
// [ListInputs] turns a [Source] into files, [Open] turns one of them into plain
// UTF-8, and [Input.Scan] runs a function over its blocks.
//
// To add a value to an axis, append it to the axis's Values before any task runs.
package blocks
