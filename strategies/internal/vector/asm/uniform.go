package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernels here convert the usual column: fields of up to eight bytes, all with the same number of decimal places.
// They need not search for the point. They stop before the first group of fields in which one is otherwise.
const uniformParams = "data []byte, bounds []uint32, stride int, shape *struct{ point, most, whole, longestGap uint64; divisor float64 }"

func uniform() {
	TEXT("uniformFixedAVX2", NOSPLIT, "func("+uniformParams+", values []int64) (done int)")
	uniformAVX2()
	TEXT("uniformFixedAVX512", NOSPLIT, "func("+uniformParams+", values []int64) (done int)")
	uniformAVX512(false)
	TEXT("uniformFloatsAVX512", NOSPLIT, "func("+uniformParams+", values []float64) (done int)")
	uniformAVX512(true)
}

// loadShape returns the fields of a vector.numberShape, each in all the words of a vector.
func loadShape(vector func() reg.VecVirtual) (point, most, whole, longestGap, divisor reg.VecVirtual) {
	shape := Load(Param("shape"), GP64())
	for i, v := range []*reg.VecVirtual{&point, &most, &whole, &longestGap, &divisor} {
		*v = vector()
		VPBROADCASTQ(Mem{Base: shape, Disp: 8 * i}, *v)
	}
	return point, most, whole, longestGap, divisor
}

func endUniform(done reg.GPVirtual, n reg.Register, step U8) {
	ADDQ(step, done)
	CMPQ(done, n)
	JB(LabelRef("loop"))
	Label("done")
	Store(done, Return("done"))
	VZEROUPPER()
	RET()
}

func uniformAVX2() {
	data, bounds, stride, out, n := columnParams("values")
	point, most, whole, longestGap, _ := loadShape(YMM)
	done := constant(0)

	Label("loop")
	unused, text := loadFour(data, bounds, stride)
	negative := apply(VPCMPEQQ, apply(VPAND, text, each(0xff)), each('-'))
	digits := apply(VPANDN, apply(VPSRLQ, negative, U8(56)), apply(VPXOR, text, each('0'*lanes)))
	digits = apply(VPXOR, apply(VPSLLVQ, digits, apply(VPSLLQ, unused, U8(3))), point)
	tooLongOrShort := apply(VPOR, apply(VPSRLQ, unused, U8(63)), apply(VPCMPGTQ, apply(VPSUBQ, unused, negative), longestGap))
	bad := apply(VPOR, apply(VPSUBUSB, digits, most), tooLongOrShort)
	VPTEST(bad, bad)
	JNZ(LabelRef("done"))

	VPBLENDVB(whole, apply(VPSLLQ, digits, U8(8)), digits, digits)
	VMOVDQU(apply(VPSUBQ, apply(VPXOR, joinDigits(digits), negative), negative), Mem{Base: out, Index: done, Scale: 8})
	endUniform(done, n, 4)
}

func uniformAVX512(toFloats bool) {
	data, bounds, stride, out, n := columnParams("values")
	c := loadWords(0, math.MaxUint64, 0xff, '-', 9, math.MaxUint32, pairWeights, fourWeights, 1e4, '0'*lanes)
	zeros, most, whole, longestGap, divisor := loadShape(ZMM)
	done, quarters := constant(0), [3]reg.OpmaskVirtual{K(), K(), K()}
	for i, k := range quarters {
		KMOVB(constant(0x22<<i).As32(), k)
	}

	Label("loop")
	pairs, texts := gatherEight(data, bounds, stride, quarters)
	unused := apply512(VPSUBQ, apply512(VPADDQ, apply512(VPANDQ, pairs, c[math.MaxUint32]), c[9]), apply512(VPSRLQ, pairs, U8(32)))
	negative := compare(VPCMPEQQ, apply512(VPANDQ, texts, c[0xff]), c['-'])
	gap := apply512(VPSLLQ, unused, U8(3))

	Comment("Move each field to the top of its word, as digits, with zeros below and in place of its sign and its point.")
	digits := apply512(VPXORQ, texts, c['0'*lanes])
	VPANDNQ(digits, c[0xff], negative, digits)
	digits = apply512(VPXORQ, apply512(VPSLLVQ, digits, gap), zeros)
	signless := ZMM()
	VPSUBQ_Z(c[math.MaxUint64], unused, negative, signless)
	const above = 6
	bad := func(op func(...Op), a, b Op) reg.OpmaskVirtual {
		k := K()
		op(U8(above), b, a, k)
		return k
	}
	KORTESTQ(bad(VPCMPUB, digits, most), bad(VPCMPUQ, apply512(VPMAXUQ, unused, signless), longestGap))
	JNZ(LabelRef("done"))

	const choose = 0xca
	closed := ZMM()
	VMOVDQA64(whole, closed)
	VPTERNLOGQ(U8(choose), digits, apply512(VPSLLQ, digits, U8(8)), closed)
	fours := apply512(VPMADDWD, apply512(VPMADDUBSW, closed, c[pairWeights]), c[fourWeights])
	values := apply512(VPADDQ, apply512(VPMULUDQ, fours, c[1e4]), apply512(VPSRLQ, fours, U8(32)))
	VPSUBQ(values, c[0], negative, values)
	if toFloats {
		VCVTQQ2PD(values, values)
		VDIVPD(divisor, values, values)
	}
	VMOVDQU64(values, Mem{Base: out, Index: done, Scale: 8})
	endUniform(done, n, 8)
}

// gatherEight returns the pair of bounds and the first word of the next eight fields, and moves bounds past them.
// Quarters[i] has the lanes i+1 and i+5.
func gatherEight(data, bounds, stride reg.Register, quarters [3]reg.OpmaskVirtual) (pairs, texts reg.VecVirtual) {
	var halves [2][2]reg.VecVirtual
	for h := range halves {
		halves[h] = [2]reg.VecVirtual{ZMM(), ZMM()}
		for lane := range 4 {
			start := GP64()
			MOVL(Mem{Base: bounds}, start.As32())
			for i, word := range []Mem{{Base: bounds}, {Base: data, Index: start, Scale: 1}} {
				if lane == 0 {
					VPBROADCASTQ(word, halves[h][i])
				} else {
					VPBROADCASTQ(word, quarters[lane-1], halves[h][i])
				}
			}
			LEAQ(Mem{Base: bounds, Index: stride, Scale: 4}, bounds)
		}
	}
	for i := range 2 {
		VINSERTI64X4(U8(1), halves[1][i].AsY(), halves[0][i], halves[0][i])
	}
	return halves[0][0], halves[0][1]
}
