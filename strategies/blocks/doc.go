// Package blocks cuts an input into blocks of whole records and hands them to
// workers. It holds two axes that the tasks share: [Read], how bytes get into
// memory, and [FanOut], how work reaches the cores.
//
// [Open] turns a file or stream into plain UTF-8, and [Input.Scan] runs a
// function over its blocks.
package blocks
