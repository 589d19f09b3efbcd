package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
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

// accumulate512 updates all four totals as one vector.
func accumulate512() {
	TEXT("accumulateAVX512", NOSPLIT, "func(totals []struct{ Min, Max, Sum, Count int64 }, ids, rows []uint32, values []int64) (done int)")
	Pragma("noescape")
	totals, values := Load(Param("totals").Base(), GP64()), Load(Param("values").Base(), GP64())
	ids, rows, n := Load(Param("ids").Base(), GP64()), Load(Param("rows").Base(), GP64()), Load(Param("ids").Len(), GP64())
	i, missing, one, lane := constant(0), GP64(), YMM(), [3]reg.OpmaskVirtual{K(), K(), K()}
	MOVQ(U64(notFixed), missing)
	VMOVDQU(each(1), one)
	for j, bits := range []uint32{1, 2, 7} {
		KMOVB(constant(bits).As32(), lane[j])
	}

	Label("loop")
	value, group, added, old, sum := GP64(), GP64(), YMM(), YMM(), YMM()
	MOVL(Mem{Base: rows, Index: i, Scale: 4}, value.As32())
	VMOVDQA(one, added)
	VPBROADCASTQ(Mem{Base: values, Index: value, Scale: 8}, lane[2], added)
	MOVQ(Mem{Base: values, Index: value, Scale: 8}, value)
	CMPQ(value, missing)
	JEQ(LabelRef("next"))
	MOVL(Mem{Base: ids, Index: i, Scale: 4}, group.As32())
	SHLQ(U8(5), group)
	ADDQ(Mem{Base: totals, Index: group, Scale: 1, Disp: 16}, value)
	JO(LabelRef("done"))
	VMOVDQU(Mem{Base: totals, Index: group, Scale: 1}, old)
	VPADDQ(added, old, sum)
	VPMINSQ(added, old, lane[0], sum)
	VPMAXSQ(added, old, lane[1], sum)
	VMOVDQU(sum, Mem{Base: totals, Index: group, Scale: 1})
	Label("next")
	INCQ(i)
	CMPQ(i, n)
	JB(LabelRef("loop"))
	Label("done")
	Store(i, Return("done"))
	VZEROUPPER()
	RET()
}
