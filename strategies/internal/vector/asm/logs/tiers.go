package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tier is one instruction set's way of testing 64 bytes of text. Each test returns a bit for each byte.
type tier interface {
	// prepare, splat and broadcast set up constants, before the loop.
	prepare()
	splat(c byte) reg.VecVirtual
	broadcast(table Mem) reg.VecVirtual

	load(text Mem)
	equal(c reg.VecVirtual) reg.GPVirtual
	// inSet tests for the members of a vector.ByteSet, and lacks for the bytes that are not in a vector.Initials.
	inSet(set reg.VecVirtual) reg.GPVirtual
	lacks(initials, bits, lowBits reg.VecVirtual) reg.GPVirtual
	// emit writes base plus one plus the position of each bit of mask, and moves out past those.
	emit(mask, base, out reg.GPVirtual)
}

type avx2 struct{ halves [2]reg.VecVirtual }

func (*avx2) prepare() {}

func (*avx2) splat(c byte) reg.VecVirtual {
	v := YMM()
	VMOVQ(constant(uint32(c)), v.AsX())
	VPBROADCASTB(v.AsX(), v)
	return v
}

func (*avx2) broadcast(table Mem) reg.VecVirtual {
	v := YMM()
	VBROADCASTI128(table, v)
	return v
}

func (t *avx2) load(text Mem) {
	for i := range t.halves {
		t.halves[i] = YMM()
		VMOVDQU(text.Offset(32*i), t.halves[i])
	}
}

func (t *avx2) mask(test func(half, outcome reg.VecVirtual)) reg.GPVirtual {
	masks := [2]reg.GPVirtual{GP64(), GP64()}
	for i, half := range t.halves {
		outcome := YMM()
		test(half, outcome)
		VPMOVMSKB(outcome, masks[i].As32())
	}
	SHLQ(U8(32), masks[1])
	ORQ(masks[1], masks[0])
	return masks[0]
}

func (t *avx2) equal(c reg.VecVirtual) reg.GPVirtual {
	return t.mask(func(half, outcome reg.VecVirtual) { VPCMPEQB(c, half, outcome) })
}

func (t *avx2) inSet(set reg.VecVirtual) reg.GPVirtual {
	return t.mask(func(half, outcome reg.VecVirtual) {
		VPSHUFB(half, set, outcome)
		VPCMPEQB(half, outcome, outcome)
	})
}

func (t *avx2) lacks(initials, bits, lowBits reg.VecVirtual) reg.GPVirtual {
	return t.mask(func(half, outcome reg.VecVirtual) {
		bit := YMM()
		VPSRLW(U8(4), half, bit)
		VPAND(lowBits, bit, bit)
		VPSHUFB(bit, bits, bit)
		VPAND(lowBits, half, outcome)
		VPSHUFB(outcome, initials, outcome)
		VPANDN(bit, outcome, outcome)
		VPCMPEQB(bit, outcome, outcome)
	})
}

func (*avx2) emit(mask, base, out reg.GPVirtual) {
	const group = 6
	cursor, count := GP64(), GP64()
	MOVQ(out, cursor)
	POPCNTQ(mask, count)
	LEAQ(Mem{Base: out, Index: count, Scale: 4}, out)
	Comment("Offsets go out in groups, present or not, since a branch for each could not be predicted.")
	Label("emit")
	for i := range group {
		position := GP64()
		TZCNTQ(mask, position)
		LEAL(Mem{Base: base, Index: position, Scale: 1, Disp: 1}, position.As32())
		MOVL(position.As32(), Mem{Base: cursor, Disp: 4 * i})
		BLSRQ(mask, mask)
	}
	LEAQ(Mem{Base: cursor, Disp: 4 * group}, cursor)
	JNZ(LabelRef("emit"))
}

type avx512 struct{ text, positions reg.VecVirtual }

var positions = func() Mem {
	var counting [64]byte
	for i := range counting {
		counting[i] = byte(i + 1)
	}
	return ConstData("positions", String(counting[:]))
}()

func (t *avx512) prepare() {
	t.positions = ZMM()
	VMOVDQU64(positions, t.positions)
}

func (*avx512) splat(c byte) reg.VecVirtual {
	v := ZMM()
	VPBROADCASTB(constant(uint32(c)).As32(), v)
	return v
}

func (*avx512) broadcast(table Mem) reg.VecVirtual {
	v := ZMM()
	VBROADCASTI32X4(table, v)
	return v
}

func (t *avx512) load(text Mem) {
	t.text = ZMM()
	VMOVDQU64(text, t.text)
}

func (t *avx512) equal(c reg.VecVirtual) reg.GPVirtual {
	outcome, mask := K(), GP64()
	VPCMPEQB(c, t.text, outcome)
	KMOVQ(outcome, mask)
	return mask
}

func (t *avx512) inSet(set reg.VecVirtual) reg.GPVirtual {
	members := ZMM()
	VPSHUFB(t.text, set, members)
	return t.equal(members)
}

// lacks needs no mask of low bits: a permutation goes by six, and each table is there four times.
func (t *avx512) lacks(initials, bits, _ reg.VecVirtual) reg.GPVirtual {
	found, bit, outcome, mask := ZMM(), ZMM(), K(), GP64()
	VPSRLW(U8(4), t.text, bit)
	VPERMB(bits, bit, bit)
	VPERMB(initials, t.text, found)
	VPTESTNMB(bit, found, outcome)
	KMOVQ(outcome, mask)
	return mask
}

func (t *avx512) emit(mask, base, out reg.GPVirtual) {
	const group = 16
	chosen, packed, bases, cursor := K(), ZMM(), ZMM(), GP64()
	KMOVQ(mask, chosen)
	VPCOMPRESSB_Z(t.positions, chosen, packed)
	VPBROADCASTD(base.As32(), bases)
	MOVQ(out, cursor)
	POPCNTQ(mask, mask)
	LEAQ(Mem{Base: out, Index: mask, Scale: 4}, out)
	Label("emit")
	offsets := ZMM()
	VPMOVZXBD(packed.AsX(), offsets)
	VPADDD(bases, offsets, offsets)
	VMOVDQU32(offsets, Mem{Base: cursor})
	VALIGND(U8(group/4), packed, packed, packed)
	ADDQ(U8(4*group), cursor)
	CMPQ(cursor, out)
	JCS(LabelRef("emit"))
}
