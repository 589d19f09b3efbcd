package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func prefetch() {
	TEXT("Prefetch", NOSPLIT, "func(a, b *byte)")
	Doc("Prefetch starts to load two bytes into the cache, and does not wait for them.")
	Pragma("noescape")
	PREFETCHT0(Mem{Base: Load(Param("a"), GP64())})
	PREFETCHT0(Mem{Base: Load(Param("b"), GP64())})
	RET()
}
