package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func scatter() {
	TEXT("scatterAVX2", NOSPLIT, "func(memory []byte, pages []struct{ Next, End int }, hashes []uint32, columns *[2]"+fieldsType+") (done int)")
	Pragma("noescape")
	memory, columns, row := Load(Param("memory").Base(), GP64()), Load(Param("columns"), GP64()), constant(0)

	Label("loop")
	page := GP64()
	MOVL(Mem{Base: Load(Param("hashes").Base(), GP64()), Index: row, Scale: 4}, page.As32())
	IMULQ(Load(Param("pages").Len(), GP64()), page)
	SHRQ(U8(32), page)
	SHLQ(U8(4), page)
	ADDQ(Load(Param("pages").Base(), GP64()), page)
	var texts, lengths [2]reg.GPVirtual
	for i := range texts {
		texts[i], lengths[i] = fieldOf(Mem{Base: columns, Disp: i * fieldsSize}, row)
		DECQ(lengths[i])
		CMPQ(lengths[i], U8(127))
		JA(LabelRef("done"))
	}
	to, end := GP64(), GP64()
	MOVQ(Mem{Base: page}, to)
	LEAQ(Mem{Base: lengths[0], Index: lengths[1], Scale: 1, Disp: 2 + 32}, end)
	ADDQ(to, end)
	CMPQ(end, Mem{Base: page, Disp: 8})
	JA(LabelRef("done"))
	Comment("The processor cannot follow so many streams by itself.")
	PREFETCHT0(Mem{Base: memory, Index: end, Scale: 1, Disp: 64})
	SUBQ(U8(32), end)
	MOVQ(end, Mem{Base: page})
	for i, length := range lengths {
		MOVB(length.As8L(), Mem{Base: memory, Index: to, Scale: 1, Disp: i})
	}
	LEAQ(Mem{Base: to, Disp: 2}, end)
	for i, text := range texts {
		MOVQ(end, to)
		ADDQ(lengths[i], end)
		copyOver(fmt.Sprint("copy", i), text, memory, to, end)
	}
	INCQ(row)
	CMPQ(row, Load(Param("hashes").Len(), GP64()))
	JB(LabelRef("loop"))

	Label("done")
	Store(row, Return("done"))
	VZEROUPPER()
	RET()
}
