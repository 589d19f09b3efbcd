package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// survey takes a multiple of 64 bytes. It is the first to touch a mapped block,
// so it prefetches: the processor's own prefetcher stops at each page.
func survey(v isa) {
	TEXT("survey"+v.name(), NOSPLIT, "func(text []byte) (lineFeeds int, quotes bool)")
	Pragma("noescape")
	at, end := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	ADDQ(at, end)
	lf, quote, quotes, total := v.splat(constant('\n')), v.splat(constant('"')), v.none(), constant(0)
	JMP(LabelRef("test"))

	Label("loop")
	PREFETCHT0(Mem{Base: at, Disp: 4096})
	text := v.load(Mem{Base: at})
	v.gather(v.equal(text, quote), quotes)
	count := v.mask(v.equal(text, lf))
	POPCNTQ(count, count)
	ADDQ(count, total)
	ADDQ(U8(64), at)
	Label("test")
	CMPQ(at, end)
	JB(LabelRef("loop"))

	Store(total, Return("lineFeeds"))
	found := constant(1)
	v.jumpIfAny(quotes, "return")
	DECQ(found)
	Label("return")
	Store(found.As8(), Return("quotes"))
	VZEROUPPER()
	RET()
}
