package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fixedShortAVX512 converts the usual column: fields of up to eight bytes, all with exactly scale decimal places.
// It need not search for the point. It stops before the first eight fields of which one is otherwise.
func fixedShortAVX512() {
	TEXT("fixedShortAVX512", NOSPLIT, "func(data []byte, bounds []uint32, stride int, shape *[4]uint64, values []int64) (done int)")
	data, bounds, stride, out, n := columnParams("values")
	c := loadWords(0, math.MaxUint64, 0xff, '-', 9, math.MaxUint32, pairWeights, fourWeights, 1e4, '0'*lanes)
	// These are the fields of a vector.fixedShape.
	var zeros, most, whole, longestGap reg.VecVirtual
	shape := Load(Param("shape"), GP64())
	for i, v := range []*reg.VecVirtual{&zeros, &most, &whole, &longestGap} {
		*v = ZMM()
		VPBROADCASTQ(Mem{Base: shape, Disp: 8 * i}, *v)
	}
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
	VMOVDQU64(values, Mem{Base: out, Index: done, Scale: 8})
	ADDQ(U8(8), done)
	CMPQ(done, n)
	JB(LabelRef("loop"))

	Label("done")
	Store(done, Return("done"))
	VZEROUPPER()
	RET()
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
