//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// func surveyNEON(text []byte) (lineFeeds int, quotes bool)
TEXT ·surveyNEON(SB), NOSPLIT, $0-33
	MOVD  text_base+0(FP), R0
	MOVD  text_len+8(FP), R1
	VMOVI $10, V30.B16
	VMOVI $34, V29.B16
	VMOVI $0, V20.B16          // quotes
	VMOVI $0, V21.B16          // line feeds
	CBZ   R1, done

loop:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	COMPARE(V29)
	GATHER(V20)
	COMPARE(V30)

	// A match is minus one.
	VMOVI   $0, V8.B16
	VADD    V5.B16, V4.B16, V4.B16
	VADD    V7.B16, V6.B16, V6.B16
	VSUB    V4.B16, V8.B16, V8.B16
	VSUB    V6.B16, V8.B16, V8.B16
	VUADDLV V8.B16, V8
	VADD    V8.D2, V21.D2, V21.D2
	SUBS    $64, R1
	BGT     loop

done:
	VMOV V21.D[0], R2
	MOVD R2, lineFeeds+24(FP)
	ANY(V20, R2)
	CMP  $0, R2
	CSET NE, R2
	MOVB R2, quotes+32(FP)
	RET

#define cursor     R0
#define end        R1
#define out        R2
#define found      R3
#define inside     R4
#define closed     R5
#define mayOpen    R6
#define lineFeeds  R7
#define separators R8
#define quoteBits  R9
#define quoted     R10
#define closers    R11
#define junk       R12
#define start      R13

// STORE_MASKS writes the masks of 64 bytes, and adds their line ends to V21.
#define STORE_MASKS(all, ends) \
	STP.P   (all, ends), 16(out); \
	FMOVD   ends, F8;             \
	VCNT    V8.B8, V8.B8;         \
	VUADDLV V8.B8, V8;            \
	VADD    V8.D2, V21.D2, V21.D2

// classifyNEON takes the steps of classifyPortable, which explains them.
//
// func classifyNEON(text []byte, delimiter byte, masks []Masks) (regular, lineEnds int, traits Traits)
TEXT ·classifyNEON(SB), NOSPLIT, $0-80
	MOVD  text_base+0(FP), start
	MOVD  text_len+8(FP), end
	MOVD  masks_base+32(FP), out
	MOVBU delimiter+24(FP), R14
	MOVD  end, regular+56(FP)
	MOVD  start, cursor
	ADD   start, end
	VDUP  R14, V28.B16
	VMOVI $10, V30.B16
	VMOVI $34, V29.B16
	VMOVI $13, V27.B16
	SPLAT(BIT_WEIGHTS, V31)
	VMOVI $0, V20.B16          // carriage returns
	VMOVI $0, V21.B16          // line ends
	MOVD  $0, found
	MOVD  $0, inside
	MOVD  $0, closed
	MOVD  $1, mayOpen

loop:
	CMP    end, cursor
	BHS    done
	VLD1.P 64(cursor), [V0.B16, V1.B16, V2.B16, V3.B16]
	COMPARE(V27)
	GATHER(V20)
	COMPARE(V30)
	TO_MASK(lineFeeds)
	COMPARE(V28)
	TO_MASK(separators)
	ORR    lineFeeds, separators
	COMPARE(V29)
	TO_MASK(quoteBits)
	ORR    inside, quoteBits, R14
	ORR    closed, R14
	CBNZ   R14, withQuotes
	STORE_MASKS(separators, lineFeeds)
	LSR    $63, separators, mayOpen
	B      loop

withQuotes:
	ORR $const_Quotes, found
	EOR quoteBits<<1, quoteBits, quoted
	EOR quoted<<2, quoted, quoted
	EOR quoted<<4, quoted, quoted
	EOR quoted<<8, quoted, quoted
	EOR quoted<<16, quoted, quoted
	EOR quoted<<32, quoted, quoted
	EOR inside, quoted
	BIC quoted, separators, R14
	BIC quoted, lineFeeds, R15
	STORE_MASKS(R14, R15)

	ORR  $const_QuotedLineFeeds, found, R14
	TST  quoted, lineFeeds
	CSEL NE, R14, found, found
	BIC  quoted, quoteBits, closers
	ORR  closers<<1, closed, junk
	ORR  $const_DoubledQuotes, found, R14
	TST  quoteBits, junk
	CSEL NE, R14, found, found
	ORR  quoteBits, separators, R14
	BIC  R14, junk
	CBZ  junk, checkOpeners

	// A carriage return may follow a closing quote, if a line feed follows that.
	COMPARE(V27)
	TO_MASK(R15)
	MOVBU (cursor), R14
	CMP   $10, R14
	CSET  EQ, R14
	EXTR  $1, lineFeeds, R14, R14
	AND   R14, R15
	BIC   R15, junk

checkOpeners:
	ORR  closers, separators, R15
	ORR  R15<<1, mayOpen, R14
	BIC  R14, quoted, R14
	AND  quoteBits, R14
	ORR  R14, junk
	ASR  $63, quoted, inside
	LSR  $63, closers, closed
	LSR  $63, R15, mayOpen
	CBZ  junk, loop
	RBIT junk, junk
	CLZ  junk, junk
	SUB  start, cursor, R14
	SUB  $64, R14
	ADD  junk, R14
	MOVD R14, regular+56(FP)

done:
	ANY(V20, R15)
	ORR  $const_CarriageReturns, found, R14
	CMP  $0, R15
	CSEL NE, R14, found, found
	MOVD found, traits+72(FP)
	VMOV V21.D[0], R14
	MOVD R14, lineEnds+64(FP)
	RET

// DEPOSIT moves one bit of each byte of V3 to the lowest set bit of that byte of V0, in V5. It uses both up.
#define DEPOSIT \
	VSUB   V0.B16, V29.B16, V4.B16; \
	VAND   V0.B16, V4.B16, V4.B16;  \
	VEOR   V4.B16, V0.B16, V0.B16;  \
	VCMTST V28.B16, V3.B16, V6.B16; \
	VUSHR  $1, V3.B16, V3.B16;      \
	VAND   V6.B16, V4.B16, V4.B16;  \
	VORR   V4.B16, V5.B16, V5.B16

// pickNEON deposits the two words of a phase on the separators, a byte to a lane, since arm64 has no instruction for that.
//
// func pickNEON(text []byte, masks []Masks, phases []phase, bounds []uint32) (count int)
TEXT ·pickNEON(SB), NOSPLIT, $0-104
	MOVD  masks_base+24(FP), R0
	MOVD  masks_len+32(FP), R1
	MOVD  phases_base+48(FP), R2
	MOVD  phases_len+56(FP), R3
	MOVD  bounds_base+72(FP), R4
	MOVD  $0, R5                    // the phase
	MOVD  $1, R6                    // the offset after the first byte of the masks
	MOVD  $0x0101010101010101, R7
	VMOVI $0, V29.B16
	VMOVI $1, V28.B16
	VMOVI $7, V27.B16
	VMOVI $8, V26.B16
	MOVD  $0, R8
	VMOV  R8, V25.D[0]              // where each lane's word starts in the phase
	MOVD  $0x0808080808080808, R8
	VMOV  R8, V25.D[1]
	CBZ   R1, done

loop:
	LDP.P 16(R0), (R8, R9)
	VDUP  R8, V0.D2
	VCNT  V0.B16, V1.B16
	VMOV  V1.D[0], R10
	MUL   R7, R10                   // the separators up to and in each byte
	LSL   $8, R10, R11
	VDUP  R11, V1.D2
	ADD   R5<<4, R2, R11
	VLD1  (R11), [V7.B16]

	// Each lane takes eight bits of the phase, from the number of separators before it on.
	VUSHR $3, V1.B16, V2.B16
	VADD  V25.B16, V2.B16, V2.B16
	VTBL  V2.B16, [V7.B16], V3.B16
	VADD  V28.B16, V2.B16, V2.B16
	VTBL  V2.B16, [V7.B16], V4.B16
	VAND  V27.B16, V1.B16, V1.B16
	VSUB  V1.B16, V29.B16, V2.B16
	VUSHL_B16(2, 3, 3)
	VSUB  V1.B16, V26.B16, V2.B16
	VUSHL_B16(2, 4, 4)
	VORR  V4.B16, V3.B16, V3.B16

	VMOVI $0, V5.B16
	DEPOSIT
	DEPOSIT
	DEPOSIT
	DEPOSIT
	DEPOSIT
	DEPOSIT
	DEPOSIT
	DEPOSIT
	VMOV  V5.D[1], R11
	CMP   R9, R11
	BNE   done
	VMOV  V5.D[0], R11
	OFFSETS(R11, R6, R4)
	ADD   R10>>56, R5
	SUBS  R3, R5, R11
	CSEL  HS, R11, R5, R5
	ADD   $64, R6
	SUBS  $1, R1
	BNE   loop

done:
	MOVD bounds_base+72(FP), R0
	SUB  R0, R4
	LSR  $2, R4
	MOVD R4, count+96(FP)
	RET

// IN_SET marks in marks the bytes of text that are in the set in V16.
#define IN_SET(text, marks) \
	VAND  V17.B16, text.B16, marks.B16;    \
	VTBL  marks.B16, [V16.B16], marks.B16; \
	VCMEQ text.B16, marks.B16, marks.B16

// func findAllNEON(text []byte, set *ByteSet, offsets []uint32) (count int)
TEXT ·findAllNEON(SB), NOSPLIT, $0-64
	MOVD  text_base+0(FP), R0
	MOVD  text_len+8(FP), R1
	MOVD  set+24(FP), R2
	MOVD  offsets_base+32(FP), R4
	MOVD  R4, R5
	MOVD  $1, R6                  // the offset after the first of the next 64 bytes
	VLD1  (R2), [V16.B16]
	VMOVI $15, V17.B16
	SPLAT(BIT_WEIGHTS, V31)

loop:
	CMP    R1, R6
	BHI    done
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	IN_SET(V0, V4)
	IN_SET(V1, V5)
	IN_SET(V2, V6)
	IN_SET(V3, V7)
	TO_MASK(R7)
	OFFSETS(R7, R6, R4)
	ADD    $64, R6
	B      loop

done:
	SUB  R5, R4
	LSR  $2, R4
	MOVD R4, count+56(FP)
	RET
