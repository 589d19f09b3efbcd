// Asm generates the AVX2 kernels of package address. Their twins in Go,
// searchLineEnds and quadsSWAR, are the easier ones to read first.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	lineEnds()
	quads()
	Generate()
}

// everyLane returns a vector of the given 32 bits, repeated.
func everyLane(value uint32) reg.VecVirtual {
	scalar, v := GP32(), YMM()
	MOVL(U32(value), scalar)
	VMOVD(scalar, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func zero() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func lineEnds() {
	TEXT("lineEndsAVX2", NOSPLIT, "func(text []byte, ends []uint32) (count int)")
	Pragma("noescape")
	text, length := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	ends := Load(Param("ends").Base(), GP64())
	lineFeeds := everyLane(0x0a0a0a0a)
	at, count := zero(), zero()

	Label("loop")
	CMPQ(at, length)
	JAE(LabelRef("done"))
	mask, upper := GP64(), GP64()
	for i, half := range []reg.GPVirtual{mask, upper} {
		equal := YMM()
		VPCMPEQB(Mem{Base: text, Index: at, Scale: 1, Disp: 32 * i}, lineFeeds, equal)
		VPMOVMSKB(equal, half.As32())
	}
	SHLQ(U8(32), upper)
	ORQ(upper, mask)
	out, found, base := GP64(), GP64(), GP64()
	LEAQ(Mem{Base: ends, Index: count, Scale: 4}, out)
	LEAQ(Mem{Base: at, Disp: 1}, base)
	POPCNTQ(mask, found)
	ADDQ(found, count)
	ADDQ(U8(64), at)

	Comment("Six offsets go out, present or not, since a branch for each could not be predicted.")
	Label("emit")
	const group = 6
	for i := range group {
		position := GP64()
		TZCNTQ(mask, position)
		ADDL(base.As32(), position.As32())
		MOVL(position.As32(), Mem{Base: out, Disp: 4 * i})
		BLSRQ(mask, mask)
	}
	JZ(LabelRef("loop"))
	ADDQ(U8(4*group), out)
	JMP(LabelRef("emit"))

	Label("done")
	Store(count, Return("count"))
	VZEROUPPER()
	RET()
}

func quads() {
	TEXT("quadsAVX2", NOSPLIT, "func(text []byte, starts, numbers, others []uint32, "+
		"layouts []struct{ shuffle [16]byte; least [4]uint32; ends [8]uint32 }, hash uint32) (found int)")
	Pragma("noescape")
	text := Load(Param("text").Base(), GP64())
	starts, count := Load(Param("starts").Base(), GP64()), Load(Param("starts").Len(), GP64())
	numbers, others := Load(Param("numbers").Base(), GP64()), Load(Param("others").Base(), GP64())
	layouts, hash := Load(Param("layouts").Base(), GP64()), Load(Param("hash"), GP32())
	zeros, nines, dots := everyLane(0x30303030).AsX(), everyLane(0x09090909).AsX(), everyLane(0x2e2e2e2e).AsX()
	weights, ones := everyLane(1<<16|10<<8|100).AsX(), everyLane(1<<16|1).AsX()
	highBits, lowBytes := everyLane(0xffffff00).AsX(), everyLane(0x0004080c).AsX()
	i := zero()
	JMP(LabelRef("test"))

	Label("loop")
	field, chars, digits, isDigit, isDot := GP64(), XMM(), XMM(), XMM(), XMM()
	MOVL(Mem{Base: starts, Index: i, Scale: 4}, field.As32())
	ADDQ(text, field)
	VMOVDQU(Mem{Base: field}, chars)
	VPSUBB(zeros, chars, digits)
	VPMINUB(nines, digits, isDigit)
	VPCMPEQB(digits, isDigit, isDigit)
	VPCMPEQB(dots, chars, isDot)

	Comment("The field ends at the first byte that is neither, which must be a blank.")
	ends, stops, length := GP32(), GP32(), GP64()
	VPOR(isDigit, isDot, isDot)
	VPMOVMSKB(isDigit, ends)
	VPMOVMSKB(isDot, stops)
	NOTL(stops)
	TZCNTL(stops, length.As32())
	CMPB(Mem{Base: field, Index: length, Scale: 1}, U8(' '))
	JHI(LabelRef("other"))
	BLSMSKL(stops, stops)
	ANDNL(stops, ends, ends)

	Comment("Find the layout with these ends, if there is one.")
	layout := GP64()
	MOVL(ends, layout.As32())
	IMULL(hash, layout.As32())
	SHRL(U8(24), layout.As32())
	SHLL(U8(6), layout.As32())
	ADDQ(layouts, layout)
	CMPL(ends, Mem{Base: layout, Disp: 32})
	JNE(LabelRef("other"))

	Comment("An octet is out of range if it, or it less the least of its length, does not fit a byte.")
	octets, bad := XMM(), XMM()
	VPSHUFB(Mem{Base: layout}, digits, octets)
	VPMADDUBSW(weights, octets, octets)
	VPMADDWD(ones, octets, octets)
	VPSUBD(Mem{Base: layout, Disp: 16}, octets, bad)
	VPOR(octets, bad, bad)
	VPTEST(highBits, bad)
	JNZ(LabelRef("other"))
	VPSHUFB(lowBytes, octets, octets)
	VMOVD(octets, Mem{Base: numbers})
	ADDQ(U8(4), numbers)

	Label("next")
	INCQ(i)
	Label("test")
	CMPQ(i, count)
	JB(LabelRef("loop"))
	SUBQ(Load(Param("numbers").Base(), GP64()), numbers)
	SHRQ(U8(2), numbers)
	Store(numbers, Return("found"))
	VZEROUPPER()
	RET()

	Label("other")
	MOVL(i.As32(), Mem{Base: others})
	ADDQ(U8(4), others)
	JMP(LabelRef("next"))
}
