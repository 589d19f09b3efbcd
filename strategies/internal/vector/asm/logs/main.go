// Logs generates the kernels of package vector that read logs. Each mirrors its
// portable twin in logs.go, which is the easier one to read first.
package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	findAll("AVX2", new(avx2))
	findAll("AVX512", new(avx512))
	jsonTokens("AVX2", new(avx2))
	jsonTokens("AVX512", new(avx512))
	Generate()
}

// A scan holds the registers of a loop that turns text into offsets, 64 bytes at a time.
type scan struct {
	tier
	text, length, at, out reg.GPVirtual
	table                 reg.VecVirtual
}

func newScan(name string, t tier) scan {
	TEXT(name, NOSPLIT, "func(text []byte, table *[16]byte, offsets []uint32) (count int)")
	Pragma("noescape")
	s := scan{tier: t, text: GP64(), length: GP64(), at: constant(0), out: GP64()}
	Load(Param("text").Base(), s.text)
	Load(Param("text").Len(), s.length)
	Load(Param("offsets").Base(), s.out)
	s.table = t.broadcast(Mem{Base: Load(Param("table"), GP64())})
	t.prepare()
	return s
}

// loop emits the offsets of the masks that body returns.
func (s scan) loop(body func() reg.GPVirtual) {
	Label("loop")
	CMPQ(s.at, s.length)
	JAE(LabelRef("done"))
	s.load(Mem{Base: s.text, Index: s.at, Scale: 1})
	s.emit(body(), s.at, s.out)
	ADDQ(U8(64), s.at)
	JMP(LabelRef("loop"))

	Label("done")
	SUBQ(Load(Param("offsets").Base(), GP64()), s.out)
	SHRQ(U8(2), s.out)
	Store(s.out, Return("count"))
	VZEROUPPER()
	RET()
}

func findAll(suffix string, t tier) {
	s := newScan("findAll"+suffix, t)
	s.loop(func() reg.GPVirtual { return s.inSet(s.table) })
}

func jsonTokens(suffix string, t tier) {
	s := newScan("jsonTokens"+suffix, t)
	quote, backslash, lineFeed, lowBits, ones := t.splat('"'), t.splat('\\'), t.splat('\n'), t.splat(15), t.splat(0xff)
	braces := t.broadcast(byteSet("braces"+suffix, "{}"))
	bits := t.broadcast(ConstData("bits"+suffix, String(strings.Repeat("\x01\x02\x04\x08\x10\x20\x40\x80", 2))))
	inside, firstEscaped := constant(0), constant(0)
	s.loop(func() reg.GPVirtual {
		tokens, quotes := s.equal(backslash), s.equal(quote)
		dropEscaped(quotes, tokens, firstEscaped)

		Comment("A carry-less product with all ones is a prefix XOR.")
		product, quoted := XMM(), GP64()
		VMOVQ(quotes, product)
		VPCLMULQDQ(U8(0), ones.AsX(), product, product)
		VMOVQ(product, quoted)
		XORQ(inside, quoted)
		MOVQ(quoted, inside)
		SARQ(U8(63), inside)

		ANDQ(quoted, quotes)
		structure := s.inSet(braces)
		ANDNQ(structure, quoted, structure)
		ORQ(structure, tokens)
		lineFeeds := s.equal(lineFeed)
		ORQ(lineFeeds, tokens)
		s.load(Mem{Base: s.text, Index: s.at, Scale: 1, Disp: 1})
		ANDNQ(quotes, s.lacks(s.table, bits, lowBits), quotes)
		ORQ(quotes, tokens)
		ANDQ(quoted, lineFeeds)
		JZ(LabelRef("whole"))

		Comment("A string is open at a line feed: keep the tokens before that, and end the loop.")
		TZCNTQ(lineFeeds, lineFeeds)
		BZHIQ(lineFeeds, tokens, tokens)
		XORQ(s.length, s.length)
		Label("whole")
		return tokens
	})
}

// dropEscaped is escapedBytes, which most text has no need of.
func dropEscaped(quotes, backslashes, firstEscaped reg.GPVirtual) {
	marked := GP64()
	MOVQ(backslashes, marked)
	ORQ(firstEscaped, marked)
	JZ(LabelRef("unescaped"))
	odd, escapes := GP64(), GP64()
	MOVQ(U64(0xaaaaaaaaaaaaaaaa), odd)
	free := firstEscaped
	ANDNQ(backslashes, firstEscaped, free)
	LEAQ(Mem{Base: free, Index: free, Scale: 1}, escapes)
	ORQ(odd, escapes)
	SUBQ(free, escapes)
	XORQ(odd, escapes)
	XORQ(escapes, marked)
	ANDNQ(quotes, marked, quotes)
	ANDQ(backslashes, escapes)
	SHRQ(U8(63), escapes)
	MOVQ(escapes, firstEscaped)
	Label("unescaped")
}

func constant(value uint32) reg.GPVirtual {
	r := GP64()
	MOVQ(U32(value), r)
	return r
}

// byteSet is vector.NewByteSet.
func byteSet(name, chars string) Mem {
	var set [16]byte
	for i := range set {
		set[i] = byte(i ^ 1)
	}
	for _, c := range []byte(chars) {
		set[c&15] = c
	}
	return ConstData(name, String(set[:]))
}
