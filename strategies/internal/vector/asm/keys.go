package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// shortKey is the length of the longest key that one vector holds.
const shortKey = 32

// nextField returns where the next field starts and its length plus one, and moves bounds past it.
func nextField(bounds, stride reg.Register) (start, size reg.GPVirtual) {
	start, size = GP64(), GP64()
	MOVL(Mem{Base: bounds}, start.As32())
	MOVL(Mem{Base: bounds, Disp: 4}, size.As32())
	LEAQ(Mem{Base: bounds, Index: stride, Scale: 4}, bounds)
	SUBQ(start, size)
	return start, size
}

// hashKeys ends each hash with three rounds of AES, after which every bit depends on every byte.
func hashKeys() {
	table := GLOBL("leadingOnes", RODATA|NOPTR)
	for i := range 2 * shortKey / 8 {
		DATA(8*i, U64(-uint64(1-i/4)))
	}
	TEXT("hashAES", NOSPLIT, "func(data []byte, bounds []uint32, stride int, seed *[2]uint64, hashes []uint32)")
	data, bounds, stride, out, rows := columnParams("hashes")
	seed, state, leading, row := XMM(), XMM(), GP64(), constant(0)
	VMOVDQU(Mem{Base: Load(Param("seed"), GP64())}, seed)
	LEAQ(table.Offset(shortKey+1), leading)

	Label("loop")
	start, size := nextField(bounds, stride)
	CMPQ(size, U8(shortKey+1))
	JA(LabelRef("long"))
	NEGQ(size)
	high := XMM()
	VMOVDQU(Mem{Base: data, Index: start, Scale: 1}, state)
	VMOVDQU(Mem{Base: data, Index: start, Scale: 1, Disp: 16}, high)
	VPAND(Mem{Base: leading, Index: size, Scale: 1}, state, state)
	VPAND(Mem{Base: leading, Index: size, Scale: 1, Disp: 16}, high, high)
	VPXOR(seed, state, state)
	VAESENC(high, state, state)
	Label("finish")
	for range 3 {
		VAESENC(seed, state, state)
	}
	VMOVD(state, Mem{Base: out, Index: row, Scale: 4})
	INCQ(row)
	CMPQ(row, rows)
	JB(LabelRef("loop"))
	RET()

	Label("long")
	VMOVQ(size, state)
	VPXOR(seed, state, state)
	eachStretch(size, func(at reg.Register) {
		text := GP64()
		LEAQ(Mem{Base: start, Index: at, Scale: 1}, text)
		for half := range 2 {
			VAESENC(seed, state, state)
			VAESENC(Mem{Base: data, Index: text, Scale: 1, Disp: 16 * half}, state, state)
		}
	})
	JMP(LabelRef("finish"))
}

// eachStretch visits a long field 32 bytes at a time, from its end. The stretch at its start overlaps the next.
func eachStretch(size reg.GPVirtual, visit func(at reg.Register)) {
	SUBQ(U8(shortKey+1), size)
	Label("stretch")
	visit(size)
	SUBQ(U8(shortKey), size)
	JG(LabelRef("stretch"))
	visit(constant(0))
}

// probe compares the hashes of a bucket at once, so that a collision is no branch.
func probe() {
	TEXT("probeAVX2", NOSPLIT, "func(buckets []struct{ Hashes, IDs [4]uint32 }, shift uint, hashes, ids []uint32)")
	Pragma("noescape")
	buckets, shift := Load(Param("buckets").Base(), GP64()), Load(Param("shift"), GP64())
	hashes, ids, rows := Load(Param("hashes").Base(), GP64()), Load(Param("ids").Base(), GP64()), Load(Param("ids").Len(), GP64())
	row, one := constant(0), XMM()
	VPBROADCASTD(each(1), one)

	Label("loop")
	bucket, wanted, found := GP64(), XMM(), GP64()
	SHRXL(shift.(reg.GPVirtual).As32(), Mem{Base: hashes, Index: row, Scale: 4}, bucket.As32())
	SHLQ(U8(5), bucket)
	ADDQ(buckets, bucket)
	VPBROADCASTD(Mem{Base: hashes, Index: row, Scale: 4}, wanted)
	VPOR(one, wanted, wanted)
	VPCMPEQD(Mem{Base: bucket}, wanted, wanted)
	VPMOVMSKB(wanted, found.As32())
	TZCNTL(found.As32(), found.As32())
	ANDL(U8(12), found.As32())
	MOVL(Mem{Base: bucket, Index: found, Scale: 1, Disp: 16}, found.As32())
	MOVL(found.As32(), Mem{Base: ids, Index: row, Scale: 4})
	INCQ(row)
	CMPQ(row, rows)
	JB(LabelRef("loop"))
	RET()
}

func match() {
	TEXT("matchAVX2", NOSPLIT, "func(data []byte, bounds []uint32, stride int, known []byte, knownBounds, ids, missed []uint32) (count int)")
	data, bounds, stride, ids, rows := columnParams("ids")
	known, knownBounds := Load(Param("known").Base(), GP64()), Load(Param("knownBounds").Base(), GP64())
	missed, row := Load(Param("missed").Base(), GP64()), constant(0)

	Label("loop")
	start, size := nextField(bounds, stride)
	other, scratch := GP64(), GP64()
	MOVL(Mem{Base: ids, Index: row, Scale: 4}, scratch.As32())
	MOVL(Mem{Base: knownBounds, Index: scratch, Scale: 4}, other.As32())
	MOVL(Mem{Base: knownBounds, Index: scratch, Scale: 4, Disp: 4}, scratch.As32())
	SUBQ(other, scratch)
	CMPQ(scratch, size)
	JNE(LabelRef("miss"))
	CMPQ(size, U8(shortKey+1))
	JA(LabelRef("long"))
	differing := func(a, b Mem) {
		text := YMM()
		VMOVDQU(a, text)
		VPMOVMSKB(apply(VPCMPEQB, text, b), scratch.As32())
		INCL(scratch.As32()) // the lowest bit that is set is now the first byte that differs
	}
	differing(Mem{Base: data, Index: start, Scale: 1}, Mem{Base: known, Index: other, Scale: 1})
	DECQ(size)
	BZHIL(size.As32(), scratch.As32(), scratch.As32())
	JNZ(LabelRef("miss"))
	Label("next")
	INCQ(row)
	CMPQ(row, rows)
	JB(LabelRef("loop"))
	SUBQ(Load(Param("missed").Base(), GP64()), missed)
	SHRQ(U8(2), missed)
	Store(missed, Return("count"))
	VZEROUPPER()
	RET()

	Label("long")
	ADDQ(data, start)
	ADDQ(known, other)
	eachStretch(size, func(at reg.Register) {
		differing(Mem{Base: start, Index: at, Scale: 1}, Mem{Base: other, Index: at, Scale: 1})
		JNZ(LabelRef("miss"))
	})
	JMP(LabelRef("next"))

	Label("miss")
	MOVL(row.As32(), Mem{Base: missed})
	ADDQ(U8(4), missed)
	JMP(LabelRef("next"))
}
