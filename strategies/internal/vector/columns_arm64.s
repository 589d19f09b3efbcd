//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// FIELD loads the address and length of the field whose bounds R1 points at, and moves R1 on by R2. R0 is the data.
#define FIELD(address, length) \
	LDPW (R1), (address, length); \
	ADD  R2<<2, R1;               \
	SUB  address, length;         \
	SUB  $1, length;              \
	ADD  R0, address

// shortNumbersNEON converts two fields at a time, each in a word of a vector.
//
// func shortNumbersNEON(data []byte, bounds []uint32, stride int, point byte, numbers []int64)
TEXT ·shortNumbersNEON(SB), NOSPLIT, $0-88
	MOVD  data_base+0(FP), R0
	MOVD  bounds_base+24(FP), R1
	MOVD  stride+48(FP), R2
	MOVBU point+56(FP), R5
	MOVD  numbers_base+64(FP), R3
	MOVD  numbers_len+72(FP), R4
	EOR   $48, R5
	VDUP  R5, V16.B16
	VMOVI $0, V17.B16
	VMOVI $255, V18.B16
	VMOVI $48, V19.B16
	VMOVI $9, V20.B16
	VMOVI $1, V21.B16
	SPLAT(255, V22)
	SPLAT(45, V23)
	SPLAT(-8, V24)
	SPLAT(64, V25)
	SPLAT(0x0a010a010a010a01, V26)
	SPLAT(0x0064000100640001, V27)
	SPLAT(0x0000000100002710, V28)
	SPLAT(const_negativeBit, V29)
	SPLAT(0x8000000000000000, V30)

loop:
	FIELD(R5, R6)
	FIELD(R7, R8)
	VLD1 (R5), V0.D[0]
	VLD1 (R7), V0.D[1]
	VMOV R6, V1.D[0]
	VMOV R8, V1.D[1]

	// V2 marks a minus sign, which becomes a leading zero. V3 marks a field that is refused: so far, for its length.
	VAND   V22.B16, V0.B16, V2.B16
	VCMEQ  V23.D2, V2.D2, V2.D2
	VADD   V18.D2, V1.D2, V3.D2
	VCMTST V24.D2, V3.D2, V3.D2
	VEOR   V19.B16, V0.B16, V0.B16
	VAND   V22.B16, V2.B16, V4.B16
	VBIT   V4.B16, V17.B16, V0.B16

	// Move the field to the top of its word, which drops the text behind it.
	VSHL $3, V1.D2, V4.D2
	VSUB V4.D2, V25.D2, V4.D2
	VUSHL_D2(4, 0, 0)

	// V5 marks a field with a point, and V6 the bytes up to that point, or all. The whole digits close the gap.
	VCMEQ  V16.B16, V0.B16, V4.B16
	VCMTST V18.D2, V4.D2, V5.D2
	VADD   V18.D2, V4.D2, V6.D2
	VBIT   V4.B16, V17.B16, V6.B16
	VSHL   $8, V6.D2, V6.D2
	VORR   V22.B16, V6.B16, V6.B16
	VAND   V5.B16, V6.B16, V4.B16
	VSHL   $8, V0.D2, V7.D2
	VBIT   V4.B16, V7.B16, V0.B16

	// Refuse a field with no digit, or with anything else left in it.
	VADD   V2.D2, V1.D2, V1.D2
	VADD   V5.D2, V1.D2, V1.D2
	VCMEQ  V17.D2, V1.D2, V1.D2
	VORR   V1.B16, V3.B16, V3.B16
	VUMAX  V20.B16, V0.B16, V1.B16
	VEOR   V20.B16, V1.B16, V1.B16
	VCMTST V18.D2, V1.D2, V1.D2
	VORR   V1.B16, V3.B16, V3.B16

	// Count the bytes above the point.
	VBSL  V21.B16, V17.B16, V6.B16
	VUSRA $32, V6.D2, V6.D2
	VUSRA $16, V6.D2, V6.D2
	VUSRA $8, V6.D2, V6.D2
	VAND  V22.B16, V6.B16, V6.B16

	// Join the digits in twos, fours and eights.
	VMUL_H8(26, 0, 0)
	VUSHR $8, V0.H8, V0.H8
	VMUL_S4(27, 0, 0)
	VUSHR $16, V0.S4, V0.S4
	VMUL_S4(28, 0, 0)
	VUSRA $32, V0.D2, V0.D2
	VSHL  $32, V0.D2, V0.D2
	VUSHR $(32-const_mantissaShift), V0.D2, V0.D2

	VAND   V29.B16, V2.B16, V2.B16
	VORR   V2.B16, V0.B16, V0.B16
	VORR   V6.B16, V0.B16, V0.B16
	VBIT   V3.B16, V30.B16, V0.B16
	VST1.P [V0.D2], 16(R3)
	SUBS   $2, R4
	BGT    loop
	RET

// TAIL_MASK loads into V2 as many bytes of ones as length says, up to 16. R10 points behind the ones of leadingOnes.
#define TAIL_MASK(length) \
	SUB  length, R10, R26; \
	VLD1 (R26), [V2.B16]

// ABSORB mixes V1 into the hash in V0 by two rounds of AES, of which the second takes the seed in V16.
#define ABSORB \
	AESE  V1.B16, V0.B16;  \
	AESMC V0.B16, V0.B16;  \
	AESE  V16.B16, V0.B16; \
	AESMC V0.B16, V0.B16

// func hashNEON(data []byte, bounds []uint32, stride int, seed *[2]uint64, hashes []uint32)
TEXT ·hashNEON(SB), NOSPLIT, $0-88
	MOVD data_base+0(FP), R0
	MOVD bounds_base+24(FP), R1
	MOVD stride+48(FP), R2
	MOVD seed+56(FP), R5
	MOVD hashes_base+64(FP), R3
	MOVD hashes_len+72(FP), R4
	MOVD $·leadingOnes+const_shortKey(SB), R10
	VLD1 (R5), [V16.B16]

loop:
	FIELD(R5, R6)
	VDUP  R6, V0.S4
	AESE  V16.B16, V0.B16
	AESMC V0.B16, V0.B16

more:
	VLD1.P 16(R5), [V1.B16]
	CMP    $16, R6
	BLS    last
	ABSORB
	SUB    $16, R6
	B      more

last:
	TAIL_MASK(R6)
	VAND   V2.B16, V1.B16, V1.B16
	ABSORB
	AESE   V16.B16, V0.B16
	AESMC  V0.B16, V0.B16
	VST1.P V0.S[0], 4(R3)
	SUBS   $1, R4
	BNE    loop
	RET

// func matchNEON(data []byte, bounds []uint32, stride int, known []byte, knownBounds, ids, missed []uint32) (count int)
TEXT ·matchNEON(SB), NOSPLIT, $0-160
	MOVD data_base+0(FP), R0
	MOVD bounds_base+24(FP), R1
	MOVD stride+48(FP), R2
	MOVD known_base+56(FP), R11
	MOVD knownBounds_base+80(FP), R12
	MOVD ids_base+104(FP), R3
	MOVD ids_len+112(FP), R4
	MOVD missed_base+128(FP), R13
	MOVD $·leadingOnes+const_shortKey(SB), R10
	MOVD $0, R14                              // the row
	MOVD $0, R15                              // the count

loop:
	FIELD(R5, R6)
	MOVWU (R3)(R14<<2), R7
	ADD   R7<<2, R12, R7
	LDPW  (R7), (R7, R8)
	SUB   R7, R8
	SUB   $1, R8
	ADD   R11, R7
	CMP   R6, R8
	BNE   miss
	VMOVI $0, V3.B16                          // the differences

more:
	VLD1.P 16(R5), [V0.B16]
	VLD1.P 16(R7), [V1.B16]
	VEOR   V1.B16, V0.B16, V0.B16
	CMP    $16, R6
	BLS    last
	VORR   V0.B16, V3.B16, V3.B16
	SUB    $16, R6
	B      more

last:
	TAIL_MASK(R6)
	VAND V2.B16, V0.B16, V0.B16
	VORR V0.B16, V3.B16, V3.B16
	ANY(V3, R6)
	CBZ  R6, next

miss:
	MOVW R14, (R13)(R15<<2)
	ADD  $1, R15

next:
	ADD  $1, R14
	CMP  R4, R14
	BLO  loop
	MOVD R15, count+152(FP)
	RET

// func prefetchEach(memory []byte, size int, indexes []uint32, shift uint)
TEXT ·prefetchEach(SB), NOSPLIT, $0-64
	MOVD memory_base+0(FP), R0
	MOVD size+24(FP), R1
	MOVD indexes_base+32(FP), R2
	MOVD indexes_len+40(FP), R3
	MOVD shift+56(FP), R4
	CBZ  R3, done

loop:
	MOVWU.P 4(R2), R5
	LSR     R4, R5
	MADD    R1, R0, R5, R5
	PRFM    (R5), PLDL1KEEP
	SUBS    $1, R3
	BNE     loop

done:
	RET
