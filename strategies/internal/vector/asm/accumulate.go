package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// accumulate needs no vectors. It is assembly for the overflow flag, which Go cannot test, and to spare the bounds checks.
func accumulate() {
	TEXT("accumulateAMD64", NOSPLIT, "func(totals []struct{ Min, Max, Sum, Count int64 }, ids, rows []uint32, values []int64) (done int)")
	Pragma("noescape")
	totals, values := Load(Param("totals").Base(), GP64()), Load(Param("values").Base(), GP64())
	ids, rows, n := Load(Param("ids").Base(), GP64()), Load(Param("rows").Base(), GP64()), Load(Param("ids").Len(), GP64())
	i, missing := constant(0), GP64()
	MOVQ(U64(notFixed), missing)

	Label("loop")
	value, group, sum := GP64(), GP64(), GP64()
	MOVL(Mem{Base: rows, Index: i, Scale: 4}, value.As32())
	MOVQ(Mem{Base: values, Index: value, Scale: 8}, value)
	CMPQ(value, missing)
	JEQ(LabelRef("next"))
	MOVL(Mem{Base: ids, Index: i, Scale: 4}, group.As32())
	SHLQ(U8(5), group)
	ADDQ(totals, group)
	MOVQ(Mem{Base: group, Disp: 16}, sum)
	ADDQ(value, sum)
	JO(LabelRef("done"))
	MOVQ(sum, Mem{Base: group, Disp: 16})
	INCQ(Mem{Base: group, Disp: 24})
	for at, replace := range []func(Op, Op){CMOVQLT, CMOVQGT} {
		extreme := GP64()
		MOVQ(Mem{Base: group, Disp: 8 * at}, extreme)
		CMPQ(value, extreme)
		replace(value, extreme)
		MOVQ(extreme, Mem{Base: group, Disp: 8 * at})
	}
	Label("next")
	INCQ(i)
	CMPQ(i, n)
	JB(LabelRef("loop"))
	Label("done")
	Store(i, Return("done"))
	RET()
}
