package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wide is 64 bytes, or 64 outcomes of a comparison, in two vectors.
type wide [2]reg.VecVirtual

func loadWide(m Mem) wide {
	w := wide{YMM(), YMM()}
	VMOVDQU(m, w[0])
	VMOVDQU(m.Offset(32), w[1])
	return w
}

func (w wide) equal(c reg.VecVirtual) wide {
	return wide{apply(VPCMPEQB, w[0], c), apply(VPCMPEQB, w[1], c)}
}

func (w wide) or(v wide) wide  { return wide{apply(VPOR, w[0], v[0]), apply(VPOR, w[1], v[1])} }
func (w wide) and(v wide) wide { return wide{apply(VPAND, w[0], v[0]), apply(VPAND, w[1], v[1])} }

// either folds the two halves into one.
func (w wide) either() reg.VecVirtual { return apply(VPOR, w[0], w[1]) }

func (w wide) mask() reg.GPVirtual {
	low, high := GP64(), GP64()
	VPMOVMSKB(w[0], low.As32())
	VPMOVMSKB(w[1], high.As32())
	SHLQ(U8(32), high)
	ORQ(high, low)
	return low
}

func jumpIfAny(matches reg.VecVirtual, label string) {
	found := GP32()
	VPMOVMSKB(matches, found)
	TESTL(found, found)
	JNZ(LabelRef(label))
}
