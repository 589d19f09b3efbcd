package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The values of vector.Traits.
const (
	quotesTrait = 1 << iota
	doubledQuotesTrait
	carriageReturnsTrait
	quotedLineFeedsTrait
)

// classifier holds the registers that live through both of classify's loops.
type classifier struct {
	tier
	text, out, end, lines, traits reg.GPVirtual
	delimiter, lf, cr, quote      reg.VecVirtual
	crs                           matches
}

func classify(t tier) {
	TEXT("classify"+t.name, NOSPLIT, "func(text []byte, delimiter byte, masks []struct{ Separators, LineEnds uint64 }) (regular, lineEnds int, traits uint64)")
	Pragma("noescape")
	c := classifier{
		tier: t, text: GP64(), out: GP64(), end: GP64(), lines: constant(0), traits: constant(0),
		delimiter: t.splat(byteParam("delimiter")), lf: t.splat(constant('\n')), cr: t.splat(constant('\r')),
		quote: t.splat(constant('"')), crs: t.none(),
	}
	Load(Param("text").Base(), c.text)
	Load(Param("text").Len(), c.end)
	ADDQ(c.text, c.end)
	Load(Param("masks").Base(), c.out)

	c.plainLoop()
	c.quotedLoop()

	Label("done")
	SUBQ(Load(Param("text").Base(), GP64()), c.text)
	Store(c.text, Return("regular"))
	Store(c.lines, Return("lineEnds"))
	ORQ(U8(carriageReturnsTrait), c.traits)
	c.crs.jumpIfAny("return")
	XORQ(U8(carriageReturnsTrait), c.traits)
	Label("return")
	Store(c.traits, Return("traits"))
	VZEROUPPER()
	RET()
}

func (c classifier) next() (quotes, crs matches, separators, lineEnds reg.GPVirtual) {
	CMPQ(c.text, c.end)
	JAE(LabelRef("done"))
	PREFETCHT0(Mem{Base: c.text, Disp: 4096})
	is := c.equal(Mem{Base: c.text}, c.delimiter, c.lf)
	separators, lineEnds = is[0].or(is[1]).mask(), is[1].mask()
	is = c.equal(Mem{Base: c.text}, c.quote, c.cr)
	c.crs.include(is[1])
	return is[0], is[1], separators, lineEnds
}

func (c classifier) storeLineEnds(lineEnds reg.GPVirtual) {
	MOVQ(lineEnds, Mem{Base: c.out, Disp: 8})
	POPCNTQ(lineEnds, lineEnds)
	ADDQ(lineEnds, c.lines)
}

func (c classifier) advance(loop string) {
	ADDQ(U8(64), c.text)
	ADDQ(U8(16), c.out)
	JMP(LabelRef(loop))
}

// plainLoop runs up to the first quote. Staying in the other loop from there
// on costs less than a branch that cannot be predicted.
func (c classifier) plainLoop() {
	Label("plain")
	quotes, _, separators, lineEnds := c.next()
	quotes.jumpIfAny("firstQuote")
	MOVQ(separators, Mem{Base: c.out})
	c.storeLineEnds(lineEnds)
	c.advance("plain")
}

func (c classifier) quotedLoop() {
	Label("firstQuote")
	ORQ(U8(quotesTrait), c.traits)
	inside, closed, mayOpen := constant(0), constant(0), constant(1)
	CMPQ(c.text, Load(Param("text").Base(), GP64()))
	JEQ(LabelRef("start"))
	MOVQ(Mem{Base: c.out, Disp: -16}, mayOpen)
	SHRQ(U8(63), mayOpen)
	Label("start")
	ones := splat(constant(0xff))

	Label("quoted")
	isQuote, crs, separators, lineEnds := c.next()
	quotes := isQuote.mask()
	Comment("A carry-less product with all ones is a prefix XOR.")
	product, quoted := XMM(), GP64()
	VMOVQ(quotes, product)
	VPCLMULQDQ(U8(0), ones.AsX(), product, product)
	VMOVQ(product, quoted)
	XORQ(inside, quoted)
	MOVQ(quoted, inside)
	SARQ(U8(63), inside)
	c.noteIfAny(quotedLineFeedsTrait, lineEnds, quoted)
	ANDNQ(lineEnds, quoted, lineEnds)
	c.storeLineEnds(lineEnds)
	ANDNQ(separators, quoted, separators)
	MOVQ(separators, Mem{Base: c.out})

	Comment("An opening quote must follow a separator or a closing quote.")
	closers := GP64()
	ANDNQ(quotes, quoted, closers)
	openers := copyOf(separators)
	ORQ(closers, openers)
	irregular := shiftIn(openers, mayOpen)
	ANDQ(quotes, quoted)
	ANDNQ(quoted, irregular, irregular)

	Comment("A closing quote must be followed by a separator, a quote or CRLF.")
	afterCloser := shiftIn(closers, closed)
	c.noteIfAny(doubledQuotesTrait, afterCloser, quotes)
	ORQ(quotes, separators)
	ORQ(crs.and(c.equal(Mem{Base: c.text, Disp: 1}, c.lf)[0]).mask(), separators)
	ANDNQ(afterCloser, separators, afterCloser)
	ORQ(afterCloser, irregular)
	JNZ(LabelRef("irregular"))
	c.advance("quoted")

	Label("irregular")
	TZCNTQ(irregular, irregular)
	ADDQ(irregular, c.text)
}

// noteIfAny adds a trait if two masks share a bit.
func (c classifier) noteIfAny(trait U8, a, b reg.GPVirtual) {
	with := copyOf(c.traits)
	ORQ(trait, with)
	TESTQ(a, b)
	CMOVQNE(with, c.traits)
}

// shiftIn returns mask moved up one bit, with carry below it, and leaves the bit that fell off in carry.
func shiftIn(mask, carry reg.GPVirtual) reg.GPVirtual {
	shifted := GP64()
	LEAQ(Mem{Base: carry, Index: mask, Scale: 2}, shifted)
	MOVQ(mask, carry)
	SHRQ(U8(63), carry)
	return shifted
}
