package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Where the parts of a vector.Fields lie in it.
const dataAt, boundsAt, strideAt, fieldsSize = 0, 24, 48, 56

const fieldsType = "struct{ Data []byte; Bounds []uint32; Stride int }"

// fieldOf returns the address of a row's field, and its length plus one.
func fieldOf(fields Mem, row reg.Register) (text, size reg.GPVirtual) {
	pair, text, size := copyOf(row), GP64(), GP64()
	IMULQ(fields.Offset(strideAt), pair)
	MOVQ(fields.Offset(boundsAt), size)
	MOVL(Mem{Base: size, Index: pair, Scale: 4}, text.As32())
	MOVL(Mem{Base: size, Index: pair, Scale: 4, Disp: 4}, size.As32())
	SUBQ(text, size)
	ADDQ(fields.Offset(dataAt), text)
	return text, size
}

// copyOver fills memory[to:end], and up to 32 bytes more. It changes from and to.
func copyOver(label string, from, memory, to, end reg.Register) {
	chunk := YMM()
	Label(label)
	VMOVDQU(Mem{Base: from}, chunk)
	VMOVDQU(chunk, Mem{Base: memory, Index: to, Scale: 1})
	ADDQ(U8(32), from)
	ADDQ(U8(32), to)
	CMPQ(to, end)
	JB(LabelRef(label))
}

func concat() {
	TEXT("concatAVX2", NOSPLIT, "func(columns []"+fieldsType+", text []byte, bounds []uint32) (fits bool)")
	Pragma("noescape")
	first, last := Load(Param("columns").Base(), GP64()), Load(Param("columns").Len(), GP64())
	IMUL3Q(U8(fieldsSize), last, last)
	ADDQ(first, last)
	text, room := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	bounds, rows := Load(Param("bounds").Base(), GP64()), Load(Param("bounds").Len(), GP64())
	row, at := constant(0), constant(0)

	Label("row")
	column := copyOf(first)
	Label("column")
	from, size := fieldOf(Mem{Base: column}, row)
	to := copyOf(at)
	ADDQ(size, at)
	CMPQ(at, room)
	JA(LabelRef("done"))
	copyOver("copy", from, text, to, at)
	MOVB(U8(0), Mem{Base: text, Index: at, Scale: 1, Disp: -1})
	ADDQ(U8(fieldsSize), column)
	CMPQ(column, last)
	JB(LabelRef("column"))
	MOVL(at.As32(), Mem{Base: bounds, Index: row, Scale: 4})
	INCQ(row)
	CMPQ(row, rows)
	JB(LabelRef("row"))

	Label("done")
	fits := GP8()
	CMPQ(row, rows)
	SETEQ(fits)
	Store(fits, Return("fits"))
	VZEROUPPER()
	RET()
}
