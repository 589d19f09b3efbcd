// Addresses generates the AVX2 kernels of topip's package address. Their twins
// in Go, quadsSWAR and parseIPv6, are the easier ones to read first.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	quads()
	groups()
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

func groups() {
	TEXT("groupsAVX2", NOSPLIT, "func(text *[64]byte) (hi, lo, digits, colons uint64)")
	Pragma("noescape")
	Doc("groupsAVX2 converts the first eight runs of hexadecimal digits, and returns masks of the digits and the colons.")
	text := Load(Param("text"), GP64())
	constant := func(name string, value uint32) Mem {
		m := GLOBL(name, RODATA|NOPTR)
		for i := range 8 {
			DATA(4*i, U32(value))
		}
		return m
	}
	zeros, nines, lowerCase := constant("zeros", 0x30303030), constant("nines", 0x09090909), constant("lowerCase", 0x20202020)
	as, fives, colon := constant("as", 0x61616161), constant("fives", 0x05050505), constant("colons", 0x3a3a3a3a)
	classify := func(chars reg.VecVirtual) (isHex, isLetter reg.VecVirtual) {
		isHex, isLetter = YMM(), YMM()
		offset := YMM()
		VPSUBB(zeros, chars, offset)
		VPMINUB(nines, offset, isHex)
		VPCMPEQB(offset, isHex, isHex)
		VPOR(lowerCase, chars, offset)
		VPSUBB(as, offset, offset)
		VPMINUB(fives, offset, isLetter)
		VPCMPEQB(offset, isLetter, isLetter)
		VPOR(isLetter, isHex, isHex)
		return isHex, isLetter
	}

	digits, colons := zero(), zero()
	for _, at := range []int{0, 8} { // Forty bytes are enough.
		chars, bits := YMM(), GP64()
		VMOVDQU(Mem{Base: text, Disp: at}, chars)
		isHex, _ := classify(chars)
		VPCMPEQB(colon, chars, chars)
		for i, found := range []reg.VecVirtual{isHex, chars} {
			VPMOVMSKB(found, bits.As32())
			SHLQ(U8(at), bits)
			ORQ(bits, []reg.GPVirtual{digits, colons}[i])
		}
	}
	Store(digits, Return("digits"))
	Store(colons, Return("colons"))

	Comment("Each run's first four bytes go to a lane. Eight more starts make sure that there are enough.")
	starts, spare := GP64(), GP64()
	LEAQ(Mem{Base: digits, Index: digits, Scale: 1}, starts)
	ANDNQ(digits, starts, starts)
	MOVQ(U64(0xff<<40), spare)
	ORQ(spare, starts)
	lanes, upper := YMM(), XMM()
	for i := range 8 {
		half, start := []reg.Register{lanes.AsX(), upper}[i/4], GP64()
		TZCNTQ(starts, start)
		BLSRQ(starts, starts)
		if run := (Mem{Base: text, Index: start, Scale: 1}); i%4 == 0 {
			VMOVD(run, half)
		} else {
			VPINSRD(U8(i%4), run, half, half)
		}
	}
	VINSERTI128(U8(1), upper, lanes, lanes)

	Comment("Convert them as four digits, then shift out those from the first that is none.")
	inRun, isLetter := classify(lanes)
	VPAND(nines, isLetter, isLetter)
	VPADDB(isLetter, lanes, lanes)
	VPAND(constant("lowHalves", 0x0f0f0f0f), lanes, lanes)
	VPMADDUBSW(constant("digitWeights", 0x01100110), lanes, lanes)
	VPMADDWD(constant("byteWeights", 0x00010100), lanes, lanes)
	beyond, shifted := YMM(), YMM()
	VPANDN(constant("fours", 0x04040404), inRun, beyond)
	for _, bits := range []uint64{8, 16} {
		VPSLLD(Imm(bits), beyond, shifted)
		VPOR(shifted, beyond, beyond)
	}
	VPMADDUBSW(constant("byteOnes", 0x01010101), beyond, beyond)
	VPMADDWD(constant("wordOnes", 0x00010001), beyond, beyond)
	VPSRLVD(beyond, lanes, lanes)

	Comment("Pack each four groups into a word, the first highest.")
	VPSHUFD(U8(0b00_01_10_11), lanes, lanes)
	VPACKUSDW(lanes, lanes, lanes)
	VEXTRACTI128(U8(1), lanes, upper)
	hi, lo := GP64(), GP64()
	VMOVQ(lanes.AsX(), hi)
	VMOVQ(upper, lo)
	Store(hi, Return("hi"))
	Store(lo, Return("lo"))
	VZEROUPPER()
	RET()
}
