package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// words keeps constants in registers, each value in all eight words of a vector. It must be filled before the loop.
type words map[uint64]reg.VecVirtual

func loadWords(values ...uint64) words {
	w := words{}
	for _, value := range values {
		w[value] = ZMM()
		VPBROADCASTQ(each(value), w[value])
	}
	return w
}

const (
	pairWeights = 0x010a * 0x0001000100010001
	fourWeights = 0x00010064 * 0x0000000100000001
	notFixed    = 1 << 63
)

// fixedAVX512 converts eight fields of up to 16 bytes at a time. Each is split into two words, of its last eight bytes and the rest.
func fixedAVX512() {
	powers := GLOBL("powersOfTen", RODATA|NOPTR)
	for i := range 16 {
		DATA(8*i, U64(math.Pow10(i)))
	}
	TEXT("fixedAVX512", NOSPLIT, fixedSignature)
	data, bounds, stride, out, left := columnParams("values")
	c := loadWords(0, 1, 8, 15, 16, 18, 64, 0xff, 9*lanes, '0'*lanes, pairWeights, fourWeights, 1e4, 1e7, 1e8)
	point, scale, failures := apply512(VPXORQ, splat512(byteParam("point")), c['0'*lanes]), ZMM(), constant(0)
	VPBROADCASTQ(Load(Param("scale"), GP64()), scale)

	Label("loop")
	pairs, first, second := loadEight(data, bounds, stride)
	starts, negative := ZMM(), K()
	VPANDQ_BCST(each(math.MaxUint32), pairs, starts)
	length := apply512(VPSUBQ, apply512(VPSUBQ, apply512(VPSRLQ, pairs, U8(32)), starts), c[1])
	VPCMPEQQ_BCST(each('-'), apply512(VPANDQ, first, c[0xff]), negative)

	Comment("Move each field to the top of its two words, as digits, with zeros below and in place of a sign.")
	first, second = apply512(VPXORQ, first, c['0'*lanes]), apply512(VPXORQ, second, c['0'*lanes])
	VPANDNQ(first, c[0xff], negative, first)
	gap := apply512(VPSLLQ, apply512(VPSUBQ, c[16], length), U8(3))
	last := apply512(VPSLLVQ, second, gap)
	const or3 = 0xfe
	VPTERNLOGQ(U8(or3), apply512(VPSRLVQ, first, apply512(VPSUBQ, c[64], gap)), apply512(VPSLLVQ, first, apply512(VPSUBQ, gap, c[64])), last)
	high, low := readWord(apply512(VPSLLVQ, first, gap), point, c), readWord(last, point, c)

	weight, fraction := ZMM(), low.fraction
	VPBLENDMQ(c[1e7], c[1e8], low.hasPoint, weight)
	mantissa := apply512(VPADDQ, apply512(VPMULUDQ, high.mantissa, weight), low.mantissa)
	VPADDQ(c[8], high.fraction, high.hasPoint, fraction)
	zeros, digits := apply512(VPSUBQ, scale, fraction), ZMM()
	VMOVDQA64(length, digits)
	for _, other := range []reg.OpmaskVirtual{negative, high.hasPoint, low.hasPoint} {
		VPSUBQ(c[1], digits, other, digits)
	}

	Comment("Each comparison runs under the mask of those before.")
	const atMost, below = 2, 1
	good := K()
	KANDB(high.hasPoint, low.hasPoint, good)
	KNOTB(good, good)
	VPCMPEQQ(c[0], apply512(VPORQ, high.excess, low.excess), good, good)
	VPCMPUQ(U8(atMost), c[16], length, good, good)
	VPCMPQ(U8(below), digits, c[0], good, good)
	VPCMPUQ(U8(atMost), c[15], zeros, good, good)
	VPCMPUQ(U8(atMost), c[18], apply512(VPADDQ, digits, zeros), good, good)

	power, values := ZMM(), ZMM()
	VMOVDQU64(powers, power)
	VPERMT2Q(powers.Offset(64), zeros, power)
	VPSUBQ(power, c[0], negative, power)
	VPBROADCASTQ(each(notFixed), values)
	VPMULLQ(power, mantissa, good, values)
	VMOVDQU64(values, Mem{Base: out})
	failed := GP64()
	KMOVB(good, failed.As32())
	XORL(U32(0xff), failed.As32())
	ORQ(failed, failures)
	ADDQ(U8(64), out)
	SUBQ(U8(8), left)
	JNZ(LabelRef("loop"))

	all := GP8()
	TESTQ(failures, failures)
	SETEQ(all)
	Store(all, Return("all"))
	VZEROUPPER()
	RET()
}

// loadEight returns the pair of bounds and the first two words of the next eight fields, and moves bounds past them.
func loadEight(data, bounds, stride reg.Register) (pairs, first, second reg.VecVirtual) {
	pairs = ZMM()
	texts := [2]reg.VecVirtual{ZMM(), ZMM()}
	for lane := range 4 {
		two := XMM()
		for i, text := range texts {
			start := GP64()
			MOVL(Mem{Base: bounds}, start.As32())
			if field := (Mem{Base: data, Index: start, Scale: 1}); lane == 0 {
				VMOVDQU64(field, text.AsX())
			} else {
				VINSERTI32X4(U8(lane), field, text, text)
			}
			if i == 0 {
				VMOVQ(Mem{Base: bounds}, two)
			} else {
				VPINSRQ(U8(1), Mem{Base: bounds}, two, two)
			}
			LEAQ(Mem{Base: bounds, Index: stride, Scale: 4}, bounds)
		}
		if lane == 0 {
			VMOVDQA64(two, pairs.AsX())
		} else {
			VINSERTI32X4(U8(lane), two, pairs, pairs)
		}
	}
	return pairs, apply512(VPUNPCKLQDQ, texts[0], texts[1]), apply512(VPUNPCKHQDQ, texts[0], texts[1])
}

// A digitWord is what eight bytes of a number hold. Excess is not zero if one is neither a digit nor the first point.
type digitWord struct {
	mantissa, fraction, excess reg.VecVirtual
	hasPoint                   reg.OpmaskVirtual
}

func readWord(digits, point reg.VecVirtual, c words) digitWord {
	Comment("Close the gap that the first decimal point leaves.")
	points, through, fraction := ZMM(), ZMM(), ZMM()
	VPMOVM2B(compare(VPCMPEQB, digits, point), points)
	hasPoint := compare(VPTESTMQ, points, points)
	before := apply512(VPANDNQ, points, apply512(VPSUBQ, points, c[1]))
	VPORQ_Z(c[0xff], apply512(VPSLLQ, before, U8(8)), hasPoint, through)
	VPLZCNTQ_Z(through, hasPoint, fraction)
	const choose = 0xca
	VPTERNLOGQ(U8(choose), digits, apply512(VPSLLQ, digits, U8(8)), through)
	digits = through

	fours := apply512(VPMADDWD, apply512(VPMADDUBSW, digits, c[pairWeights]), c[fourWeights])
	return digitWord{
		mantissa: apply512(VPADDQ, apply512(VPMULUDQ, fours, c[1e4]), apply512(VPSRLQ, fours, U8(32))),
		fraction: apply512(VPSRLQ, fraction, U8(3)),
		excess:   apply512(VPSUBUSB, digits, c[9*lanes]),
		hasPoint: hasPoint,
	}
}
