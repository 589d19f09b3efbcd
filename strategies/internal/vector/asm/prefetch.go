package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func prefetch() {
	TEXT("Prefetch", NOSPLIT, "func(a, b *uint64)")
	Doc("Prefetch starts to load two words into the cache, and does not wait for them.")
	Pragma("noescape")
	PREFETCHT0(Mem{Base: Load(Param("a"), GP64())})
	PREFETCHT0(Mem{Base: Load(Param("b"), GP64())})
	RET()
}
