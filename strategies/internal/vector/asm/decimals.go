package main

import (
	"fmt"
	"math"
	"sync"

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

// columnParams loads the parameters that describe a column, and a second list with an element for each row.
func columnParams(list string) (data, bounds, stride, out, rows reg.Register) {
	Pragma("noescape")
	return Load(Param("data").Base(), GP64()), Load(Param("bounds").Base(), GP64()), Load(Param("stride"), GP64()),
		Load(Param(list).Base(), GP64()), Load(Param(list).Len(), GP64())
}

// loadFour returns the first words of the next four fields, and how many bytes each is short of eight. It moves bounds past them.
func loadFour(data, bounds, stride reg.Register) (unused, text reg.VecVirtual) {
	var pairs, texts [4]Op
	for i := range 4 {
		pairs[i] = Mem{Base: copyOf(bounds)}
		start := GP64()
		MOVL(pairs[i], start.As32())
		texts[i] = Mem{Base: data, Index: start, Scale: 1}
		LEAQ(Mem{Base: bounds, Index: stride, Scale: 4}, bounds)
	}
	pair := gather(pairs)
	return apply(VPSUBQ, apply(VPADDQ, apply(VPAND, pair, each(math.MaxUint32)), each(9)), apply(VPSRLQ, pair, U8(32))), gather(texts)
}

// joinDigits joins the digits of each word into pairs, fours and eights.
func joinDigits(digits reg.VecVirtual) reg.VecVirtual {
	fours := apply(VPMADDWD, apply(VPMADDUBSW, digits, each(pairWeights)), each(fourWeights))
	return apply(VPADDQ, apply(VPMULUDQ, fours, each(10000)), apply(VPSRLQ, fours, U8(32)))
}

// fourNumbers has a field in each 64-bit word of its vectors. Fraction counts the digits after the point.
type fourNumbers struct{ mantissa, fraction, negative, failed reg.VecVirtual }

// convertFours writes a loop over fields of up to eight bytes. Convert returns the values, and which of them failed.
func convertFours(convert func(fourNumbers) (values, failed reg.VecVirtual)) {
	data, bounds, stride, out, left := columnParams("values")
	point := apply(VPXOR, splat(byteParam("point")), each('0'*lanes))
	zero, ones, failures := splat(constant(0)), splat(constant(0xff)), splat(constant(0))

	Label("loop")
	unused, text := loadFour(data, bounds, stride)

	Comment("Move each field to the top of its word, as digits, with zeros below and in place of a sign.")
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

	mantissa := joinDigits(digits)
	fraction := apply(VPSADBW, apply(VPAND, apply(VPANDN, whole, after), each(lanes)), zero)
	values, failed := convert(fourNumbers{mantissa, fraction, negative, failed})
	VPOR(failed, failures, failures)
	VMOVDQU(values, Mem{Base: out})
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

var smallPowers = sync.OnceValue(func() Mem {
	powers := GLOBL("smallPowersOfTen", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(math.Pow10(i)))
	}
	return powers
})

func decimals() {
	TEXT("decimalsAVX2", NOSPLIT, "func(data []byte, bounds []uint32, stride int, point byte, values []float64) (all bool)")
	convertFours(func(n fourNumbers) (values, failed reg.VecVirtual) {
		divisor := apply(VPAND, apply(VPERMD, n.fraction, smallPowers()), each(math.MaxUint32))
		values = apply(VDIVPD, toFloat(n.mantissa), toFloat(divisor))
		return apply(VPOR, apply(VPOR, values, apply(VPSLLQ, n.negative, U8(63))), n.failed), n.failed
	})
}

const fixedSignature = "func(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool)"

func fixedAVX2() {
	TEXT("fixedAVX2", NOSPLIT, fixedSignature)
	scale := YMM()
	VMOVQ(Load(Param("scale"), GP64()), scale.AsX())
	VPBROADCASTQ(scale.AsX(), scale)
	convertFours(func(n fourNumbers) (values, failed reg.VecVirtual) {
		zeros := apply(VPSUBQ, scale, n.fraction)
		failed = apply(VPOR, n.failed, apply(VPCMPGTQ, apply(VPSRLQ, zeros, U8(3)), each(0)))
		values = apply(VPMULUDQ, n.mantissa, apply(VPERMD, zeros, smallPowers()))
		values = apply(VPSUBQ, apply(VPXOR, values, n.negative), n.negative)
		VBLENDVPD(failed, each(notFixed), values, values)
		return values, failed
	})
}
