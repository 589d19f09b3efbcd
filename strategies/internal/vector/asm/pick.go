package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An offsetWriter sets up what it needs, and returns the code that writes offset plus the place of each bit of wanted to out.
// That code ends at the label "next". Offsets go out in groups, present or not, since a branch for each could not be predicted.
type offsetWriter func(out, offset reg.GPVirtual) func(wanted, count reg.GPVirtual)

func pick(name string, writer offsetWriter) {
	TEXT(name, NOSPLIT, "func(text []byte, masks []struct{ Separators, LineEnds uint64 }, phases []struct{ wanted, lineEnds uint64 }, bounds []uint32) (count int)")
	Pragma("noescape")
	mask, left := Load(Param("masks").Base(), GP64()), Load(Param("masks").Len(), GP64())
	phases, period := Load(Param("phases").Base(), GP64()), Load(Param("phases").Len(), GP64())
	out, at, offset := GP64(), constant(0), constant(1)
	Load(Param("bounds").Base(), out)

	text := Load(Param("text").Base(), GP64())
	write := writer(out, offset)

	Label("loop")
	Comment("The fields are read next, and in a large block they have left the cache since it was framed.")
	PREFETCHT0(Mem{Base: text, Index: offset, Scale: 1})
	DECQ(left)
	JS(LabelRef("done"))
	separators, wanted, expected, phase := GP64(), GP64(), GP64(), GP64()
	MOVQ(Mem{Base: mask}, separators)
	LEAQ(Mem{Base: at, Index: at, Scale: 1}, phase)
	MOVQ(Mem{Base: phases, Index: phase, Scale: 8}, wanted)
	MOVQ(Mem{Base: phases, Index: phase, Scale: 8, Disp: 8}, expected)
	PDEPQ(separators, wanted, wanted)
	PDEPQ(separators, expected, expected)
	CMPQ(expected, Mem{Base: mask, Disp: 8})
	JNE(LabelRef("done"))
	POPCNTQ(separators, separators)
	ADDQ(separators, at)
	wrapped := copyOf(at)
	SUBQ(period, wrapped)
	CMOVQCC(wrapped, at)

	count := GP64()
	POPCNTQ(wanted, count)
	write(wanted, count)

	Label("next")
	LEAQ(Mem{Base: out, Index: count, Scale: 4}, out)
	ADDQ(U8(64), offset)
	ADDQ(U8(16), mask)
	JMP(LabelRef("loop"))

	Label("done")
	SUBQ(Load(Param("bounds").Base(), GP64()), out)
	SHRQ(U8(2), out)
	Store(out, Return("count"))
	VZEROUPPER()
	RET()
}

func offsetsOneByOne(out, offset reg.GPVirtual) func(wanted, _ reg.GPVirtual) {
	return func(wanted, _ reg.GPVirtual) {
		emit := func(to Mem, n int) {
			for i := range n {
				position := GP64()
				TZCNTQ(wanted, position)
				ADDQ(offset, position)
				MOVL(position.As32(), to.Offset(4*i))
				BLSRQ(wanted, wanted)
			}
			JZ(LabelRef("next"))
		}
		emit(Mem{Base: out}, 6)
		emit(Mem{Base: out, Disp: 6 * 4}, 6)
		cursor := GP64()
		LEAQ(Mem{Base: out, Disp: 12 * 4}, cursor)
		Label("more")
		emit(Mem{Base: cursor}, 8)
		ADDQ(U8(8*4), cursor)
		JMP(LabelRef("more"))
	}
}

// offsetsByCompress squeezes the bytes 0 to 63 under the mask, and widens what is left.
func offsetsByCompress(out, offset reg.GPVirtual) func(wanted, count reg.GPVirtual) {
	table, places := GLOBL("bytePlaces", RODATA|NOPTR), ZMM()
	for i := range uint64(8) {
		DATA(8*int(i), U64(0x0706050403020100+8*i*lanes))
	}
	VMOVDQU64(table, places)
	return func(wanted, count reg.GPVirtual) {
		k, packed, base := K(), ZMM(), ZMM()
		KMOVQ(wanted, k)
		VPBROADCASTD(offset.As32(), base)
		VMOVDQA64(places, packed) // zeroing instead would wait for the register's last value on AMD
		VPCOMPRESSB(places, k, packed)
		for group := range 4 {
			if group > 0 {
				CMPQ(count, U8(16*group))
				JBE(LabelRef("next"))
				VALIGND(U8(4), packed, packed, packed)
			}
			widened := ZMM()
			VPMOVZXBD(packed.AsX(), widened)
			VMOVDQU32(apply512(VPADDD, widened, base), Mem{Base: out, Disp: 64 * group})
		}
	}
}
