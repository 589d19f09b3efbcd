// Asm generates the fast loop of package inflate. Read its portable twin, in loop.go, first.
//
// Whether a literal or a match comes next is close to a coin toss, and a wrong guess costs the
// processor more than a whole step. So this loop does not ask: every step stores two literals,
// looks up a distance and copies a match, and those that it lacks have a length of zero.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These mirror tables.go. The fields of a step are given as byte offsets.
const (
	symbolTableBits = 11
	distanceTable   = 8 << symbolTableBits
	maxMatch        = 258

	stepBits, stepCodeBits, stepLiteralCount, stepDistanceBits, stepLiterals, stepLengthBase = 0, 1, 2, 3, 4, 6
)

const vectorSize = 32

// A loop holds what lasts from one step to the next.
type loop struct {
	tables, in, out reg.GPVirtual
	// bits holds the next input. The low six bits of count say how much of it lies before in.
	bits, count reg.GPVirtual
	// index is that of the next step.
	index reg.GPVirtual

	outStart, inLimit, outLimit Mem
}

// A match is a step's copy, and what is needed to pass over its bits.
type match struct {
	from, to, length, distance reg.GPVirtual
	// rest is the input after the step's own bits, and entry that of the distance.
	rest, entry reg.GPVirtual
}

func main() {
	ConstraintExpr("!purego")
	TEXT("loopAVX2", NOSPLIT, "func(tables *byte, in []byte, position int, out []byte, written int) (newPosition, newWritten int)")
	Doc("loopAVX2 is a fastLoop whose slices have had their margins cut off. It reads and writes in those margins.")
	Pragma("noescape")
	l := start()

	Label("step")
	m := l.decode()
	l.copyShort(m)
	Label("copied")
	l.advance(m)
	CMPQ(l.in, l.inLimit)
	JA(LabelRef("stop"))
	CMPQ(l.out, l.outLimit)
	JBE(LabelRef("step"))

	Label("stop")
	l.finish()

	Label("long")
	l.copyLong(m)
	Generate()
}

func start() *loop {
	l := &loop{tables: GP64(), in: GP64(), out: GP64(), bits: GP64(), count: GP64(), index: GP64()}
	l.outStart, l.inLimit, l.outLimit = AllocLocal(8), AllocLocal(8), AllocLocal(8)
	Load(Param("tables"), l.tables)
	for _, buffer := range []struct {
		name  string
		base  reg.GPVirtual
		limit Mem
	}{{"in", l.in, l.inLimit}, {"out", l.out, l.outLimit}} {
		Load(Param(buffer.name).Base(), buffer.base)
		end := Load(Param(buffer.name).Len(), GP64())
		ADDQ(buffer.base, end)
		MOVQ(end, buffer.limit)
	}
	MOVQ(l.out, l.outStart)
	ADDQ(Load(Param("written"), GP64()), l.out)

	Comment("Take seven bytes, less the bits of the first that are used.")
	used, bytes := Load(Param("position"), GP64()), GP64()
	MOVQ(used, bytes)
	SHRQ(U8(3), bytes)
	ANDQ(U8(7), used)
	SHRXQ(used, Mem{Base: l.in, Index: bytes, Scale: 1}, l.bits)
	LEAQ(Mem{Base: l.in, Index: bytes, Scale: 1, Disp: 7}, l.in)
	MOVQ(U32(56), l.count)
	SUBQ(used, l.count)
	l.lookAheadAndRefill()
	return l
}

// lookAheadAndRefill takes the next index first, so that its load does not wait for the
// refill. A step uses at most 11+5+10+13 of 56 bits, which leaves enough for that.
func (l *loop) lookAheadAndRefill() {
	MOVL(l.bits.As32(), l.index.As32())
	ANDL(U32(1<<symbolTableBits-1), l.index.As32())

	Comment("Add as many whole bytes as fit.")
	more, bytes := GP64(), GP64()
	SHLXQ(l.count, Mem{Base: l.in}, more)
	ORQ(more, l.bits)
	MOVL(U32(56), bytes.As32())
	ANDNL(bytes.As32(), l.count.As32(), bytes.As32())
	SHRL(U8(3), bytes.As32())
	ADDQ(bytes, l.in)
	ORL(U8(56), l.count.As32())
}

func (l *loop) field(offset int) Mem {
	return Mem{Base: l.tables, Index: l.index, Scale: 8, Disp: offset}
}

// load returns a field of the step, widened by move.
func (l *loop) load(move func(from, to Op), offset int) reg.GPVirtual {
	r := GP64()
	move(l.field(offset), r.As32())
	return r
}

// decode changes nothing that lasts, so the loop can still stop before this step.
func (l *loop) decode() match {
	m := match{from: GP64(), to: GP64(), length: GP64(), distance: GP64(), rest: GP64(), entry: GP64()}

	Comment("Look up the distance. Without a match, both the index and the table's offset are zero.")
	used, distanceBits, index := l.load(MOVBLZX, stepBits), l.load(MOVBLZX, stepDistanceBits), GP64()
	SHRXQ(used, l.bits, m.rest)
	BZHIQ(distanceBits, m.rest, index)
	LEAQ(Mem{Base: l.tables, Index: distanceBits, Scale: 4}, distanceBits)
	MOVL(Mem{Base: distanceBits, Index: index, Scale: 4, Disp: distanceTable}, m.entry.As32())

	Comment("Add the extra bits to the length.")
	BZHIQ(used, l.bits, m.length)
	SHRXQ(l.load(MOVBLZX, stepCodeBits), m.length, m.length)
	ADDQ(l.load(MOVWLZX, stepLengthBase), m.length)

	Comment("Store the literals.")
	MOVW(l.load(MOVWLZX, stepLiterals).As16(), Mem{Base: l.out})
	MOVBLZX(l.field(stepLiteralCount), m.to.As32())
	ADDQ(l.out, m.to)

	Comment("Add the extra bits to the distance.")
	part := GP64()
	BZHIQ(m.entry, m.rest, m.distance)
	RORXQ(U8(8), m.entry, part)
	SHRXQ(part, m.distance, m.distance)
	SHRL(U8(8), part.As32())
	ADDQ(part, m.distance)

	Comment("A match may not start before the output does.")
	MOVQ(m.to, m.from)
	SUBQ(m.distance, m.from)
	CMPQ(m.from, l.outStart)
	JL(LabelRef("stop"))
	return m
}

func (l *loop) copyShort(m match) {
	CMPQ(m.length, U8(vectorSize))
	JA(LabelRef("long"))
	CMPQ(m.length, m.distance)
	JA(LabelRef("long"))
	Comment("Without a match, copy from where no store is under way: a load would have to wait for that.")
	TESTQ(m.length, m.length)
	CMOVQEQ(l.tables, m.from)
	copyVector(Mem{Base: m.from}, Mem{Base: m.to})
}

func (l *loop) advance(m match) {
	SHRXQ(m.entry, m.rest, l.bits)
	LEAQ(Mem{Base: m.to, Index: m.length, Scale: 1}, l.out)
	SUBL(l.field(stepBits), l.count.As32())
	SUBL(m.entry.As32(), l.count.As32())
	l.lookAheadAndRefill()
}

// copyLong copies a match that is long or overlaps itself. The unusual entries of both tables lead here too.
func (l *loop) copyLong(m match) {
	CMPQ(m.length, U32(maxMatch))
	JA(LabelRef("stop"))
	TESTQ(m.distance, m.distance)
	JZ(LabelRef("stop"))
	Comment("From here on, out is the end of the match, and to how far it has been copied.")
	LEAQ(Mem{Base: m.to, Index: m.length, Scale: 1}, l.out)

	Label("double")
	Comment("Each copy of a short pattern doubles the distance at which it repeats.")
	CMPQ(m.distance, U8(vectorSize))
	JAE(LabelRef("vectors"))
	copyVector(Mem{Base: m.from}, Mem{Base: m.to})
	ADDQ(m.distance, m.to)
	ADDQ(m.distance, m.distance)
	CMPQ(m.to, l.out)
	JB(LabelRef("double"))
	JMP(LabelRef("ended"))

	Label("vectors")
	for offset := 0; offset < 2*vectorSize; offset += vectorSize {
		copyVector(Mem{Base: m.from, Disp: offset}, Mem{Base: m.to, Disp: offset})
	}
	ADDQ(U8(2*vectorSize), m.from)
	ADDQ(U8(2*vectorSize), m.to)
	CMPQ(m.to, l.out)
	JB(LabelRef("vectors"))

	Label("ended")
	MOVQ(l.out, m.to)
	SUBQ(m.length, m.to)
	JMP(LabelRef("copied"))
}

func copyVector(from, to Mem) {
	v := YMM()
	VMOVDQU(from, v)
	VMOVDQU(v, to)
}

func (l *loop) finish() {
	SUBQ(Load(Param("in").Base(), GP64()), l.in)
	SHLQ(U8(3), l.in)
	ANDQ(U8(63), l.count)
	SUBQ(l.count, l.in)
	Store(l.in, Return("newPosition"))
	SUBQ(l.outStart, l.out)
	Store(l.out, Return("newWritten"))
	VZEROUPPER()
	RET()
}
