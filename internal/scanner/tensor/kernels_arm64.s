// The two matrix products in NEON. plain.go says what each computes.

#include "textflag.h"

// SDOT Vd.4S, Vn.16B, Vm.16B, for which Go's assembler has no name.
#define SDOT(d, n, m) WORD $(0x4E809400 | (m<<16) | (n<<5) | d)

// ROW adds the four inputs in register m, times the weights in V16 to V19, to one row's sums.
#define ROW(m, a, b, c, d) SDOT(a, 16, m); SDOT(b, 17, m); SDOT(c, 18, m); SDOT(d, 19, m)

#define CLEAR(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

TEXT ·multiplyTileNEON(SB), NOSPLIT, $0-64
	MOVD stride+32(FP), R8
	MOVD $256, R10
	MOVD $0, R9 // the offset of these 16 columns, in a row of sums and in a group of weights

columns:
	MOVD values_base+8(FP), R0
	ADD  R8, R0, R1
	ADD  R8, R1, R2
	ADD  R8, R2, R3
	MOVD weights_base+40(FP), R4
	ADD  R9, R4
	MOVD weights_len+48(FP), R5
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)

next:
	VLD1.P  (R4)(R10), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1R.P 4(R0), [V20.S4]
	VLD1R.P 4(R1), [V21.S4]
	VLD1R.P 4(R2), [V22.S4]
	VLD1R.P 4(R3), [V23.S4]
	ROW(20, 0, 1, 2, 3)
	ROW(21, 4, 5, 6, 7)
	ROW(22, 8, 9, 10, 11)
	ROW(23, 12, 13, 14, 15)
	SUBS    $256, R5
	BGT     next

	MOVD   tile+0(FP), R6
	ADD    R9, R6
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R6)(R10)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R6)(R10)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R6)(R10)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R6)
	ADD    $64, R9
	CMP    $256, R9
	BLT    columns
	RET

// ADD_WEIGHTED adds 16 values of a row, times the weights in V24 and V25, to two rows of sums.
#define ADD_WEIGHTED(from, a, b, c, d, e, f, g, h) \
	VLD1  (from), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VFMLA V24.S4, V16.S4, a.S4; \
	VFMLA V24.S4, V17.S4, b.S4; \
	VFMLA V24.S4, V18.S4, c.S4; \
	VFMLA V24.S4, V19.S4, d.S4; \
	VFMLA V25.S4, V16.S4, e.S4; \
	VFMLA V25.S4, V17.S4, f.S4; \
	VFMLA V25.S4, V18.S4, g.S4; \
	VFMLA V25.S4, V19.S4, h.S4

TEXT ·weightedSumsNEON(SB), NOSPLIT, $0-48
	MOVD weights+8(FP), R0
	MOVD (R0), R1
	MOVD 8(R0), R2
	MOVD 24(R0), R6
	MOVD rows_base+16(FP), R3
	MOVD stride+40(FP), R4
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)

next:
	VLD1R.P 4(R1), [V24.S4]
	VLD1R.P 4(R6), [V25.S4]
	ADD     $64, R3, R5
	ADD_WEIGHTED(R3, V0, V1, V2, V3, V8, V9, V10, V11)
	ADD_WEIGHTED(R5, V4, V5, V6, V7, V12, V13, V14, V15)
	ADD     R4<<2, R3
	SUBS    $1, R2
	BGT     next

	MOVD   out+0(FP), R0
	MOVD   (R0), R1
	MOVD   24(R0), R6
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R1)
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (R1)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R6)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R6)
	RET
