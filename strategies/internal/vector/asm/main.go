// Asm generates the kernels of package vector. Each mirrors its portable twin,
// which is the easier one to read first.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	for _, t := range tiers {
		survey(t)
		classify(t)
	}
	pick("pickBMI2", offsetsOneByOne)
	pick("pickAVX512", offsetsByCompress)
	decimals()
	fixedAVX2()
	fixedAVX512()
	hashKeys()
	probe()
	match()
	accumulate()
	accumulate512()
	concat()
	scatter()
	uniform()
	prefetch()
	Generate()
}

// splat returns a vector with the low byte of c in every lane.
func splat(c reg.GPVirtual) reg.VecVirtual {
	v := YMM()
	VMOVQ(c, v.AsX())
	VPBROADCASTB(v.AsX(), v)
	return v
}

func constant(value uint32) reg.GPVirtual {
	r := GP64()
	MOVQ(U32(value), r)
	return r
}

func copyOf(r reg.Register) reg.GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

func byteParam(name string) reg.GPVirtual {
	r := GP64()
	Load(Param(name), r.As32())
	return r
}

// compare returns op(a, b) in a new opmask.
func compare(op func(...Op), a, b Op) reg.OpmaskVirtual {
	out := K()
	op(b, a, out)
	return out
}

// apply512 returns op(a, b) in a new vector of 64 bytes.
func apply512(op func(...Op), a, b Op) reg.VecVirtual {
	out := ZMM()
	op(b, a, out)
	return out
}

// apply returns op(a, b) in a new vector of 32 bytes.
func apply[F func(Op, Op, Op) | func(...Op)](op F, a, b Op) reg.VecVirtual {
	out := YMM()
	switch op := any(op).(type) {
	case func(Op, Op, Op):
		op(b, a, out)
	case func(...Op):
		op(b, a, out)
	}
	return out
}
