package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func prefetch() {
	TEXT("prefetchEach", NOSPLIT, "func(memory []byte, size int, indexes []uint32, shift uint)")
	Pragma("noescape")
	memory, size, shift := Load(Param("memory").Base(), GP64()), Load(Param("size"), GP64()), Load(Param("shift"), GP64())
	indexes, n, i := Load(Param("indexes").Base(), GP64()), Load(Param("indexes").Len(), GP64()), constant(0)
	MOVQ(shift, reg.RCX)
	JMP(LabelRef("test"))

	Label("loop")
	at := GP64()
	MOVL(Mem{Base: indexes, Index: i, Scale: 4}, at.As32())
	SHRQ(reg.CL, at)
	IMULQ(size, at)
	PREFETCHT0(Mem{Base: memory, Index: at, Scale: 1})
	INCQ(i)
	Label("test")
	CMPQ(i, n)
	JB(LabelRef("loop"))
	RET()
}
