package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// survey takes a multiple of 64 bytes. It is the first to touch a mapped block,
// so it prefetches: the processor's own prefetcher stops at each page.
func survey(t tier) {
	TEXT("survey"+t.name, NOSPLIT, "func(text []byte) (lineFeeds int, quotes bool)")
	Pragma("noescape")
	at, end := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	ADDQ(at, end)
	lf, quote, quotes, total := t.splat(constant('\n')), t.splat(constant('"')), t.none(), constant(0)
	JMP(LabelRef("test"))

	Label("loop")
	PREFETCHT0(Mem{Base: at, Disp: 4096})
	is := t.equal(Mem{Base: at}, quote, lf)
	quotes.include(is[0])
	count := is[1].mask()
	POPCNTQ(count, count)
	ADDQ(count, total)
	ADDQ(U8(64), at)
	Label("test")
	CMPQ(at, end)
	JB(LabelRef("loop"))

	Store(total, Return("lineFeeds"))
	found := constant(1)
	quotes.jumpIfAny("return")
	DECQ(found)
	Label("return")
	Store(found.As8(), Return("quotes"))
	VZEROUPPER()
	RET()
}
