package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 0x0101010101010101

var repeats = map[uint64]Mem{}

// each returns a constant vector with value in all four words.
func each(value uint64) Mem {
	if _, known := repeats[value]; !known {
		repeats[value] = GLOBL(fmt.Sprintf("each%x", value), RODATA|NOPTR)
		for i := range 4 {
			DATA(8*i, U64(value))
		}
	}
	return repeats[value]
}

// gather loads four words. It beats VPGATHERQQ on most processors.
func gather(at [4]Op) reg.VecVirtual {
	low, high := YMM(), XMM()
	VMOVQ(at[0], low.AsX())
	VPINSRQ(U8(1), at[1], low.AsX(), low.AsX())
	VMOVQ(at[2], high)
	VPINSRQ(U8(1), at[3], high, high)
	VINSERTI128(U8(1), high, low, low)
	return low
}

// toFloat converts words below 2^52 by planting them in the mantissa of 2^52.
func toFloat(words reg.VecVirtual) reg.VecVirtual {
	magic := each(math.Float64bits(1 << 52))
	return apply(VSUBPD, apply(VPOR, words, magic), magic)
}

// decimals converts four fields at a time, one to each 64-bit word of a vector.
func decimals() {
	powers := GLOBL("powersOfTen", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(math.Pow10(i)))
	}

	TEXT("decimalsAVX2", NOSPLIT, "func(data []byte, bounds []uint32, stride int, point byte, values []float64) (all bool)")
	Pragma("noescape")
	data, bounds := Load(Param("data").Base(), GP64()), Load(Param("bounds").Base(), GP64())
	stride := Load(Param("stride"), GP64())
	out, left := Load(Param("values").Base(), GP64()), Load(Param("values").Len(), GP64())
	point := apply(VPXOR, splat(byteParam("point")), each('0'*lanes))
	zero, ones, failures := splat(constant(0)), splat(constant(0xff)), splat(constant(0))

	Label("loop")
	var pairs, texts [4]Op
	for i := range 4 {
		pairs[i] = Mem{Base: copyOf(bounds)}
		start := GP64()
		MOVL(pairs[i], start.As32())
		texts[i] = Mem{Base: data, Index: start, Scale: 1}
		LEAQ(Mem{Base: bounds, Index: stride, Scale: 4}, bounds)
	}
	pair, text := gather(pairs), gather(texts)

	Comment("Move each field to the top of its word, as digits, with zeros below and in place of a sign.")
	unused := apply(VPSUBQ, apply(VPADDQ, apply(VPAND, pair, each(math.MaxUint32)), each(9)), apply(VPSRLQ, pair, U8(32)))
	gap := apply(VPSLLQ, unused, U8(3))
	negative := apply(VPCMPEQQ, apply(VPAND, text, each(0xff)), each('-'))
	unsigned := apply(VPSLLVQ, ones, apply(VPADDQ, gap, apply(VPAND, negative, each(8))))
	digits := apply(VPAND, apply(VPXOR, apply(VPSLLVQ, text, gap), each('0'*lanes)), unsigned)

	Comment("Close the gap that the first decimal point leaves.")
	points := apply(VPCMPEQB, digits, point)
	whole := apply(VPCMPEQQ, points, zero)
	before := apply(VPANDN, whole, apply(VPANDN, points, apply(VPADDQ, points, ones)))
	after := apply(VPOR, whole, apply(VPANDN, apply(VPSLLQ, before, U8(8)), each(^uint64(0xff))))
	digits = apply(VPOR, apply(VPAND, digits, after), apply(VPSLLQ, apply(VPAND, digits, before), U8(8)))

	Comment("A field fails if a byte is no digit, or if none is left: it was empty, or too long.")
	valid := apply(VPCMPEQQ, apply(VPSUBUSB, digits, each(9*lanes)), zero)
	empty := apply(VPOR, apply(VPCMPEQQ, apply(VPANDN, points, unsigned), zero), apply(VPCMPGTQ, zero, unused))
	failed := apply(VPOR, apply(VPXOR, valid, ones), empty)
	VPOR(failed, failures, failures)

	Comment("Join digits into pairs, fours and eights, then divide by ten for each one after the point.")
	fours := apply(VPMADDWD, apply(VPMADDUBSW, digits, each(0x010a*0x0001000100010001)), each(0x00010064*0x0000000100000001))
	mantissa := apply(VPADDQ, apply(VPMULUDQ, fours, each(10000)), apply(VPSRLQ, fours, U8(32)))
	fraction := apply(VPSADBW, apply(VPAND, apply(VPANDN, whole, after), each(lanes)), zero)
	divisor := apply(VPAND, apply(VPERMD, fraction, powers), each(math.MaxUint32))
	value := apply(VDIVPD, toFloat(mantissa), toFloat(divisor))
	VMOVDQU(apply(VPOR, apply(VPOR, value, apply(VPSLLQ, negative, U8(63))), failed), Mem{Base: out})
	ADDQ(U8(32), out)
	SUBQ(U8(4), left)
	JNZ(LabelRef("loop"))

	all := GP8()
	VPTEST(failures, failures)
	SETEQ(all)
	Store(all, Return("all"))
	VZEROUPPER()
	RET()
}
