package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tier is an instruction set in which the kernels that only compare bytes are written.
type tier struct {
	name string
	// splat returns a vector with the low byte of c in every lane.
	splat func(c reg.GPVirtual) reg.VecVirtual
	// equal compares the 64 bytes at m with each of some splats.
	equal func(m Mem, splats ...reg.VecVirtual) []matches
	none  func() matches
}

var tiers = []tier{
	{"AVX2", splat, equalAVX2, func() matches { return halves{splat(constant(0)), splat(constant(0))} }},
	{"AVX512", splat512, equalAVX512, func() matches {
		k := K()
		KMOVQ(constant(0), k)
		return opmask{k}
	}},
}

// matches holds the outcomes of 64 comparisons.
type matches interface {
	or(matches) matches
	and(matches) matches
	// include is or, in place.
	include(matches)
	mask() reg.GPVirtual
	jumpIfAny(label string)
}

// halves are AVX2's matches.
type halves [2]reg.VecVirtual

func equalAVX2(m Mem, splats ...reg.VecVirtual) (all []matches) {
	low, high := YMM(), YMM()
	VMOVDQU(m, low)
	VMOVDQU(m.Offset(32), high)
	for _, c := range splats {
		all = append(all, halves{apply(VPCMPEQB, low, c), apply(VPCMPEQB, high, c)})
	}
	return all
}

func (h halves) or(m matches) matches {
	return halves{apply(VPOR, h[0], m.(halves)[0]), apply(VPOR, h[1], m.(halves)[1])}
}

func (h halves) and(m matches) matches {
	return halves{apply(VPAND, h[0], m.(halves)[0]), apply(VPAND, h[1], m.(halves)[1])}
}

func (h halves) include(m matches) { VPOR(apply(VPOR, m.(halves)[0], m.(halves)[1]), h[0], h[0]) }

func (h halves) mask() reg.GPVirtual {
	low, high := GP64(), GP64()
	VPMOVMSKB(h[0], low.As32())
	VPMOVMSKB(h[1], high.As32())
	SHLQ(U8(32), high)
	ORQ(high, low)
	return low
}

func (h halves) jumpIfAny(label string) {
	found := GP32()
	VPMOVMSKB(apply(VPOR, h[0], h[1]), found)
	TESTL(found, found)
	JNZ(LabelRef(label))
}

// An opmask is AVX-512's matches.
type opmask struct{ k reg.OpmaskVirtual }

func splat512(c reg.GPVirtual) reg.VecVirtual {
	v := ZMM()
	VPBROADCASTB(c.As32(), v)
	return v
}

func equalAVX512(m Mem, splats ...reg.VecVirtual) (all []matches) {
	text := ZMM()
	VMOVDQU64(m, text)
	for _, c := range splats {
		all = append(all, opmask{compare(VPCMPEQB, text, c)})
	}
	return all
}

func (o opmask) or(m matches) matches {
	out := K()
	KORQ(o.k, m.(opmask).k, out)
	return opmask{out}
}

func (o opmask) and(m matches) matches {
	out := K()
	KANDQ(o.k, m.(opmask).k, out)
	return opmask{out}
}

func (o opmask) include(m matches) { KORQ(m.(opmask).k, o.k, o.k) }

func (o opmask) mask() reg.GPVirtual {
	out := GP64()
	KMOVQ(o.k, out)
	return out
}

func (o opmask) jumpIfAny(label string) {
	KORTESTQ(o.k, o.k)
	JNZ(LabelRef(label))
}
