// Instructions that Go's assembler lacks. Their operands are register numbers, in Go's order.
#define VMUL_H8(m, n, d)   WORD $(0x4e609c00 | m<<16 | n<<5 | d)
#define VMUL_S4(m, n, d)   WORD $(0x4ea09c00 | m<<16 | n<<5 | d)
#define VUSHL_B16(m, n, d) WORD $(0x6e204400 | m<<16 | n<<5 | d)
#define VUSHL_D2(m, n, d)  WORD $(0x6ee04400 | m<<16 | n<<5 | d)

// SPLAT sets both words of v to a constant. It uses R26.
#define SPLAT(word, v) \
	MOVD $word, R26; \
	VDUP R26, v.D2

// BIT_WEIGHTS has bit i in byte i.
#define BIT_WEIGHTS 0x8040201008040201

// TO_MASK turns the 64 compare results in V4 to V7 into the bits of r. NEON has no instruction for
// that, so each byte keeps its own bit and neighbours are added up. V31 must hold BIT_WEIGHTS.
#define TO_MASK(r) \
	VAND  V31.B16, V4.B16, V4.B16; \
	VAND  V31.B16, V5.B16, V5.B16; \
	VAND  V31.B16, V6.B16, V6.B16; \
	VAND  V31.B16, V7.B16, V7.B16; \
	VADDP V5.B16, V4.B16, V4.B16;  \
	VADDP V7.B16, V6.B16, V6.B16;  \
	VADDP V6.B16, V4.B16, V4.B16;  \
	VADDP V4.B16, V4.B16, V4.B16;  \
	VMOV  V4.D[0], r

// COMPARE marks in V4 to V7 the bytes of V0 to V3 that equal those of v.
#define COMPARE(v) \
	VCMEQ v.B16, V0.B16, V4.B16; \
	VCMEQ v.B16, V1.B16, V5.B16; \
	VCMEQ v.B16, V2.B16, V6.B16; \
	VCMEQ v.B16, V3.B16, V7.B16

// GATHER sets in v the bytes that are marked in any of V4 to V7.
#define GATHER(v) \
	VORR V5.B16, V4.B16, V8.B16; \
	VORR V7.B16, V6.B16, V9.B16; \
	VORR V9.B16, V8.B16, V8.B16; \
	VORR V8.B16, v.B16, v.B16

// ANY makes r zero if all of v is. It uses R26.
#define ANY(v, r) \
	VMOV v.D[0], r;   \
	VMOV v.D[1], R26; \
	ORR  R26, r

// OFFSETS stores base plus the position of each bit of mask at out, as 32 bits, and moves out on. It uses R26.
#define OFFSETS(mask, base, out) \
	CBZ    mask, 8(PC);   \
	RBIT   mask, R26;     \
	CLZ    R26, R26;      \
	ADD    base, R26;     \
	MOVW.P R26, 4(out);   \
	SUB    $1, mask, R26; \
	ANDS   R26, mask;     \
	BNE    -6(PC)
