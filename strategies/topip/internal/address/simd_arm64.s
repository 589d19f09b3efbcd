//go:build !purego

#include "textflag.h"
#include "../../../internal/vector/neon_arm64.h"

// func quadsNEON(text []byte, starts, numbers, others []uint32, table *[256]layout, hash uint32) (found int)
TEXT ·quadsNEON(SB), NOSPLIT, $0-120
	MOVD  text_base+0(FP), R0
	MOVD  starts_base+24(FP), R1
	MOVD  starts_len+32(FP), R2
	MOVD  numbers_base+48(FP), R3
	MOVD  others_base+72(FP), R4
	MOVD  table+96(FP), R5
	MOVWU hash+104(FP), R6
	MOVD  $0, R7                   // the index in starts
	MOVD  $0, R8                   // how many were found
	VMOVI $48, V16.B16
	VMOVI $9, V17.B16
	VMOVI $46, V18.B16
	VMOVI $32, V19.B16
	SPLAT(0x01000a0101000a01, V20)
	SPLAT(0x000a0001000a0001, V21)
	SPLAT(0x000000ff000000ff, V22)
	SPLAT(0x0004080c, V23)         // takes the octets from their lanes, the first on top
	SPLAT(BIT_WEIGHTS, V31)
	CBZ   R2, done

loop:
	MOVWU (R1)(R7<<2), R9
	ADD   R0, R9
	VLD1  (R9), [V0.B16]

	// One word gets 16 bits each for the digits, the dots and the blanks.
	VSUB  V16.B16, V0.B16, V1.B16
	VUMIN V17.B16, V1.B16, V4.B16
	VCMEQ V1.B16, V4.B16, V4.B16
	VCMEQ V18.B16, V0.B16, V5.B16
	VUMIN V19.B16, V0.B16, V6.B16
	VCMEQ V0.B16, V6.B16, V6.B16
	TO_MASK(R9)

	// R10 gets the first byte that is neither digit nor dot, which must be a blank, and R11 the ends of the octets.
	ORR  R9>>16, R9, R10
	MVN  R10, R11
	ADD  $1, R10
	AND  R11, R10
	AND  $0xffff, R10
	TST  R9>>32, R10
	BEQ  other
	SUB  $1, R10, R11
	AND  R9>>16, R11
	ORR  R10, R11
	MULW R6, R11, R12
	LSRW $24, R12
	ADD  R12<<6, R5, R12

	MOVWU 32(R12), R13
	CMP   R13, R11
	BNE   other
	VLD1  (R12), [V2.B16, V3.B16]
	VTBL  V2.B16, [V1.B16], V1.B16
	VMUL_H8(20, 1, 1)
	VUSHR $8, V1.H8, V1.H8
	VMUL_S4(21, 1, 1)
	VUSHR $16, V1.S4, V1.S4

	// Each octet lies between the least of its length and 255.
	VUMAX V3.S4, V1.S4, V2.S4
	VUMIN V22.S4, V2.S4, V2.S4
	VEOR  V1.B16, V2.B16, V2.B16
	ANY(V2, R13)
	CBNZ  R13, other

	VTBL   V23.B16, [V1.B16], V1.B16
	VST1.P V1.S[0], 4(R3)
	ADD    $1, R8
	B      next

other:
	MOVW.P R7, 4(R4)

next:
	ADD $1, R7
	CMP R2, R7
	BLO loop

done:
	MOVD R8, found+112(FP)
	RET
