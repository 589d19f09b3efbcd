package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	slotType  = "struct{ Words [3]uint64; Size, ID uint32 }"
	inlineKey = 24
	lookahead = 32
	sizeAt    = 24
	idAt      = 28
)

// hash mixes a slot whose ID is zero with four rounds of AES, after which every bit depends on every byte.
func hash(slot, seed reg.VecVirtual) reg.GPVirtual {
	state, high, out := XMM(), XMM(), GP64()
	VEXTRACTI128(U8(1), slot, high)
	VPXOR(seed, slot.AsX(), state)
	VAESENC(high, state, state)
	for range 3 {
		VAESENC(seed, state, state)
	}
	VMOVQ(state, out)
	return out
}

func loadSeed() reg.VecVirtual {
	seed := XMM()
	VMOVDQU(Mem{Base: Load(Param("seed"), GP64())}, seed)
	return seed
}

func slots() {
	// For each Size, a mask of the key's bytes and then a slot with only that Size.
	shapes := GLOBL("slotShapes", RODATA|NOPTR)
	for size := range inlineKey + 2 {
		for at := 0; at < 32; at += 8 {
			DATA(64*size+at, U64(uint64(1)<<(8*min(max(size-1-at, 0), 8))-1))
		}
		DATA(64*size+32+sizeAt, U64(size))
	}

	TEXT("hashSlotAES", NOSPLIT, "func(a, b, c uint64, size uint32, seed *[2]uint64) uint64")
	Pragma("noescape")
	var words [4]Op
	for i, name := range []string{"a", "b", "c", "size"} {
		word := GP64()
		Load(Param(name), []reg.Register{word, word.As32()}[i/3])
		words[i] = word
	}
	Store(hash(gather(words), loadSeed()), ReturnIndex(0))
	VZEROUPPER()
	RET()

	eachKey("findAES", shapes, "done", probeSlot)
	eachKey("findAheadAES", shapes, "done", func(r rowRegisters) {
		Comment("The rows ahead hold their homes, from homesAES.")
		ahead := GP64()
		MOVL(Mem{Base: r.out, Disp: 4 * lookahead}, ahead.As32())
		SHLQ(U8(5), ahead)
		PREFETCHT2(Mem{Base: r.slots, Index: ahead, Scale: 1})
		PREFETCHT2(Mem{Base: r.slots, Index: ahead, Scale: 1, Disp: 64})
		probeSlot(r)
	})
	eachKey("homesAES", shapes, "next", func(r rowRegisters) {
		ANDQ(r.wrap, r.hash)
		SHRQ(U8(5), r.hash)
		MOVL(r.hash.As32(), Mem{Base: r.out})
	})
	eachKey("hashesAES", shapes, "next", func(r rowRegisters) { MOVL(r.hash.As32(), Mem{Base: r.out}) })
}

// rowRegisters holds a field as a slot, its hash, the table, the byte offset of the last slot, and where its id goes.
type rowRegisters struct {
	want             reg.VecVirtual
	hash             reg.GPVirtual
	slots, wrap, out reg.Register
}

func probeSlot(r rowRegisters) {
	Label("probe")
	ANDQ(r.wrap, r.hash)
	slot, equal, id := Mem{Base: r.slots, Index: r.hash, Scale: 1}, GP32(), GP32()
	VPMOVMSKB(apply(VPCMPEQB, r.want, slot), equal)
	SHLL(U8(32-idAt), equal)
	CMPL(equal, I8(-1<<(32-idAt)))
	JEQ(LabelRef("found"))
	CMPL(slot.Offset(sizeAt), U8(0))
	JEQ(LabelRef("done"))
	ADDQ(U8(32), r.hash)
	JMP(LabelRef("probe"))
	Label("found")
	MOVL(slot.Offset(idAt), id)
	MOVL(id, Mem{Base: r.out})
}

// eachKey writes a function that hashes and visits each field, and jumps to a label at one that is too long.
func eachKey(name string, shapesTable Mem, ifLong string, visit func(rowRegisters)) {
	TEXT(name, NOSPLIT, "func(data []byte, bounds []uint32, stride int, slots []"+slotType+", seed *[2]uint64, ids []uint32) (rows int)")
	Pragma("noescape")
	data, bounds, stride := Load(Param("data").Base(), GP64()), Load(Param("bounds").Base(), GP64()), Load(Param("stride"), GP64())
	slots, wrap := Load(Param("slots").Base(), GP64()), Load(Param("slots").Len(), GP64())
	DECQ(wrap)
	SHLQ(U8(5), wrap)
	out, end := Load(Param("ids").Base(), GP64()), Load(Param("ids").Len(), GP64())
	LEAQ(Mem{Base: out, Index: end, Scale: 4}, end)
	seed, shapes := loadSeed(), GP64()
	LEAQ(shapesTable, shapes)

	Label("loop")
	start, size, want := GP64(), GP64(), YMM()
	MOVL(Mem{Base: bounds}, start.As32())
	MOVL(Mem{Base: bounds, Disp: 4}, size.As32())
	SUBQ(start, size)
	CMPQ(size, U8(inlineKey+1))
	JA(LabelRef(ifLong))
	SHLQ(U8(6), size)
	VMOVDQU(Mem{Base: data, Index: start, Scale: 1}, want)
	VPAND(Mem{Base: shapes, Index: size, Scale: 1}, want, want)
	VPOR(Mem{Base: shapes, Index: size, Scale: 1, Disp: 32}, want, want)
	visit(rowRegisters{want, hash(want, seed), slots, wrap, out})
	Label("next")
	LEAQ(Mem{Base: bounds, Index: stride, Scale: 4}, bounds)
	ADDQ(U8(4), out)
	CMPQ(out, end)
	JB(LabelRef("loop"))

	Label("done")
	SUBQ(Load(Param("ids").Base(), GP64()), out)
	SHRQ(U8(2), out)
	Store(out, Return("rows"))
	VZEROUPPER()
	RET()
}
