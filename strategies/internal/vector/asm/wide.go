package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa handles 64 bytes at a time, so that a kernel is written once for AVX2 and AVX-512.
type isa interface {
	name() string
	splat(c reg.GPVirtual) reg.VecVirtual
	load(m Mem) wide
	equal(text wide, c reg.VecVirtual) wide
	// none, or, and, gather, jumpIfAny and mask work on the results of equal.
	none() wide
	or(a, b wide) wide
	and(a, b wide) wide
	gather(matches, into wide)
	jumpIfAny(matches wide, label string)
	mask(matches wide) reg.GPVirtual
	// emit writes offset plus the place of each set bit, as 32-bit words. It may write more.
	emitter(offset reg.GPVirtual) (emit func(bits, out reg.GPVirtual))
}

// wide holds 64 bytes, or 64 outcomes of a comparison, in one register or two.
type wide []reg.Register

type avx2 struct{}

func (avx2) name() string                         { return "AVX2" }
func (avx2) splat(c reg.GPVirtual) reg.VecVirtual { return broadcast(c, YMM()) }
func (a avx2) none() wide                         { return wide{a.splat(constant(0))} }
func (avx2) or(a, b wide) wide                    { return wide{apply(VPOR, a[0], b[0]), apply(VPOR, a[1], b[1])} }
func (avx2) and(a, b wide) wide                   { return wide{apply(VPAND, a[0], b[0]), apply(VPAND, a[1], b[1])} }
func (avx2) gather(matches, into wide)            { VPOR(apply(VPOR, matches[0], matches[1]), into[0], into[0]) }

func (avx2) load(m Mem) wide {
	w := wide{YMM(), YMM()}
	VMOVDQU(m, w[0])
	VMOVDQU(m.Offset(32), w[1])
	return w
}

func (avx2) equal(text wide, c reg.VecVirtual) wide {
	return wide{apply(VPCMPEQB, text[0], c), apply(VPCMPEQB, text[1], c)}
}

func (avx2) jumpIfAny(matches wide, label string) {
	found := GP32()
	VPMOVMSKB(apply(VPOR, matches[0], matches[len(matches)-1]), found)
	TESTL(found, found)
	JNZ(LabelRef(label))
}

func (avx2) mask(matches wide) reg.GPVirtual {
	low, high := GP64(), GP64()
	VPMOVMSKB(matches[0], low.As32())
	VPMOVMSKB(matches[1], high.As32())
	SHLQ(U8(32), high)
	ORQ(high, low)
	return low
}

func (avx2) emitter(offset reg.GPVirtual) func(bits, out reg.GPVirtual) {
	return func(bits, out reg.GPVirtual) {
		group := func(to Mem, n int) {
			for i := range n {
				position := GP64()
				TZCNTQ(bits, position)
				ADDQ(offset, position)
				MOVL(position.As32(), to.Offset(4*i))
				BLSRQ(bits, bits)
			}
			JZ(LabelRef("emitted"))
		}
		group(Mem{Base: out}, 4)
		group(Mem{Base: out, Disp: 4 * 4}, 8)
		cursor := GP64()
		LEAQ(Mem{Base: out, Disp: 12 * 4}, cursor)
		Label("more")
		group(Mem{Base: cursor}, 8)
		ADDQ(U8(8*4), cursor)
		JMP(LabelRef("more"))
		Label("emitted")
	}
}

type avx512 struct{}

func (avx512) name() string                         { return "AVX512" }
func (avx512) splat(c reg.GPVirtual) reg.VecVirtual { return broadcast(c, ZMM()) }
func (avx512) or(a, b wide) wide                    { return maskOp(KORQ, a[0], b[0]) }
func (avx512) and(a, b wide) wide                   { return maskOp(KANDQ, a[0], b[0]) }
func (avx512) gather(matches, into wide)            { KORQ(matches[0], into[0], into[0]) }

func maskOp(op func(a, b, out Op), a, b Op) wide {
	out := K()
	op(a, b, out)
	return wide{out}
}

func (avx512) none() wide {
	out := K()
	KMOVQ(constant(0), out)
	return wide{out}
}

func (avx512) load(m Mem) wide {
	w := ZMM()
	VMOVDQU8(m, w)
	return wide{w}
}

func (avx512) equal(text wide, c reg.VecVirtual) wide {
	return maskOp(func(a, b, out Op) { VPCMPEQB(a, b, out) }, text[0], c)
}

func (avx512) jumpIfAny(matches wide, label string) {
	KORTESTQ(matches[0], matches[0])
	JNZ(LabelRef(label))
}

func (avx512) mask(matches wide) reg.GPVirtual {
	out := GP64()
	KMOVQ(matches[0], out)
	return out
}

func (avx512) emitter(offset reg.GPVirtual) func(bits, out reg.GPVirtual) {
	table := GLOBL("places", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, U64(0x0706050403020100+uint64(i)*8*lanes))
	}
	places := ZMM()
	VMOVDQU8(table, places)
	return func(bits, out reg.GPVirtual) {
		set, packed, base, count := K(), ZMM(), ZMM(), GP64()
		KMOVQ(bits, set)
		VMOVDQA64(places, packed)
		VPCOMPRESSB(places, set, packed)
		VPBROADCASTD(offset.As32(), base)
		POPCNTQ(bits, count)
		for i := range 4 {
			words := ZMM()
			VPMOVZXBD(packed.AsX(), words)
			VPADDD(base, words, words)
			VMOVDQU32(words, Mem{Base: out, Disp: 64 * i})
			if i < 3 {
				CMPQ(count, U8(16*(i+1)))
				JBE(LabelRef("emitted"))
				VALIGND(U8(4), packed, packed, packed)
			}
		}
		Label("emitted")
	}
}
