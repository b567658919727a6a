// The float32 kernels in AVX2. plain.go says what each computes. AX is the index of the next eight elements.

#include "textflag.h"

#define CONSTANT(bits, y) MOVL $bits, R8; VMOVD R8, X14; VPBROADCASTD X14, y

// REDUCE folds the eight lanes of y into the lowest lane of x, its lower half.
#define REDUCE(op, y, x) \
	VEXTRACTF128 $1, y, X14;    \
	op           X14, x, x;     \
	VPSHUFD      $0x4E, x, X14; \
	op           X14, x, x;     \
	VPSHUFD      $0xB1, x, X14; \
	op           X14, x, x

#define NEXT(label) ADDQ $8, AX; CMPQ AX, CX; JL label

// The constants of exp: log2(e), -100, 100, and the series from its last term to its first, which is 1.
#define EXP_CONSTANTS \
	CONSTANT(0x3FB8AA3B, Y6);  \
	CONSTANT(0xC2C80000, Y7);  \
	CONSTANT(0x42C80000, Y8);  \
	CONSTANT(0x3C1D955B, Y9);  \
	CONSTANT(0x3D635847, Y10); \
	CONSTANT(0x3E75FDF0, Y11); \
	CONSTANT(0x3F317218, Y12); \
	CONSTANT(0x3F800000, Y13)

// EXP replaces Y0 with its exponential, and overwrites Y1 and Y2.
#define EXP \
	VMULPS      Y6, Y0, Y0;  \
	VMAXPS      Y7, Y0, Y0;  \
	VMINPS      Y8, Y0, Y0;  \
	VCVTPS2DQ   Y0, Y1;      \
	VCVTDQ2PS   Y1, Y2;      \
	VSUBPS      Y2, Y0, Y2;  \
	VMOVAPS     Y9, Y0;      \
	VFMADD213PS Y10, Y2, Y0; \
	VFMADD213PS Y11, Y2, Y0; \
	VFMADD213PS Y12, Y2, Y0; \
	VFMADD213PS Y13, Y2, Y0; \
	VPSLLD      $23, Y1, Y1; \
	VPADDD      Y1, Y0, Y0

TEXT ·dequantizeAVX2(SB), NOSPLIT, $0-40
	MOVQ         out+0(FP), DI
	MOVQ         sums+8(FP), SI
	MOVQ         scales+16(FP), BX
	MOVQ         bias+24(FP), DX
	MOVL         offset+32(FP), R8
	VMOVD        R8, X1
	VPBROADCASTD X1, Y1
	VBROADCASTSS scale+36(FP), Y2
	MOVQ         $64, CX
	XORQ         AX, AX

next:
	VMOVDQU     (SI)(AX*4), Y0
	VPSUBD      Y1, Y0, Y0
	VCVTDQ2PS   Y0, Y0
	VMULPS      Y2, Y0, Y0
	VMOVUPS     (DX)(AX*4), Y3
	VFMADD231PS (BX)(AX*4), Y0, Y3
	VMOVUPS     Y3, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

TEXT ·maxAbsAVX2(SB), NOSPLIT, $0-28
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	CONSTANT(0x7FFFFFFF, Y2)
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX

next:
	VANDPS (SI)(AX*4), Y2, Y1
	VMAXPS Y1, Y0, Y0
	NEXT(next)
	REDUCE(VMAXPS, Y0, X0)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

TEXT ·roundAVX2(SB), NOSPLIT, $0-60
	MOVQ         out_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y2
	VPXOR        Y3, Y3, Y3
	XORQ         AX, AX

next:
	VMULPS       (SI)(AX*4), Y2, Y0
	VCVTPS2DQ    Y0, Y0
	VPADDD       Y0, Y3, Y3
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VPACKSSWB    X0, X0, X0
	VMOVQ        X0, (DI)(AX*1)
	NEXT(next)
	REDUCE(VPADDD, Y3, X3)
	VMOVD        X3, AX
	MOVL         AX, sum+56(FP)
	VZEROUPPER
	RET

TEXT ·addAndSumAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), CX
	MOVQ   other_base+24(FP), SI
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	XORQ   AX, AX

next:
	VMOVUPS     (DI)(AX*4), Y0
	VADDPS      (SI)(AX*4), Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	VADDPS      Y0, Y1, Y1
	VFMADD231PS Y0, Y0, Y2
	NEXT(next)
	REDUCE(VADDPS, Y1, X1)
	REDUCE(VADDPS, Y2, X2)
	VMOVSS      X1, sum+48(FP)
	VMOVSS      X2, squares+52(FP)
	VZEROUPPER
	RET

TEXT ·normalizeAVX2(SB), NOSPLIT, $0-80
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         weight_base+24(FP), BX
	MOVQ         bias_base+48(FP), DX
	VBROADCASTSS mean+72(FP), Y1
	VBROADCASTSS factor+76(FP), Y2
	XORQ         AX, AX

next:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y1, Y0, Y0
	VMULPS      Y2, Y0, Y0
	VMOVUPS     (DX)(AX*4), Y3
	VFMADD231PS (BX)(AX*4), Y0, Y3
	VMOVUPS     Y3, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), DI
	MOVQ x_len+8(FP), CX
	EXP_CONSTANTS
	CONSTANT(0xBFCC422A, Y4) // -1.5957691
	CONSTANT(0xBD922279, Y5) // -0.07135481
	XORQ AX, AX

next:
	VMOVUPS     (DI)(AX*4), Y3
	VMULPS      Y3, Y3, Y0
	VFMADD213PS Y4, Y5, Y0
	VMULPS      Y3, Y0, Y0
	EXP
	VADDPS      Y13, Y0, Y0
	VDIVPS      Y0, Y3, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

TEXT ·softmaxAVX2(SB), NOSPLIT, $0-24
	MOVQ    x_base+0(FP), DI
	MOVQ    x_len+8(FP), CX
	VMOVUPS (DI), Y3
	XORQ    AX, AX

most:
	VMAXPS       (DI)(AX*4), Y3, Y3
	NEXT(most)
	REDUCE(VMAXPS, Y3, X3)
	VBROADCASTSS X3, Y3
	EXP_CONSTANTS
	VXORPS       Y4, Y4, Y4
	XORQ         AX, AX

next:
	VMOVUPS (DI)(AX*4), Y0
	VSUBPS  Y3, Y0, Y0
	EXP
	VMOVUPS Y0, (DI)(AX*4)
	VADDPS  Y0, Y4, Y4
	NEXT(next)
	REDUCE(VADDPS, Y4, X4)

	VDIVSS       X4, X13, X4
	VBROADCASTSS X4, Y4
	XORQ         AX, AX

divide:
	VMULPS  (DI)(AX*4), Y4, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(divide)
	VZEROUPPER
	RET

TEXT ·reluAVX2(SB), NOSPLIT, $0-24
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), CX
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

next:
	VMAXPS  (DI)(AX*4), Y1, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ   a_base+0(FP), DI
	MOVQ   a_len+8(FP), CX
	MOVQ   b_base+24(FP), SI
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX

next:
	VMOVUPS     (DI)(AX*4), Y1
	VFMADD231PS (SI)(AX*4), Y1, Y0
	NEXT(next)
	REDUCE(VADDPS, Y0, X0)
	VMOVSS      X0, sum+48(FP)
	VZEROUPPER
	RET

TEXT ·widenAVX2(SB), NOSPLIT, $0-32
	MOVQ out+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ scales+16(FP), BX
	MOVQ bias+24(FP), DX
	MOVQ $128, CX
	XORQ AX, AX

next:
	VPMOVSXWD   (SI)(AX*2), Y0
	VCVTDQ2PS   Y0, Y0
	VMOVUPS     (DX)(AX*4), Y1
	VFMADD231PS (BX)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET

// ADD_WEIGHTED adds eight values of a row, times the weights in Y8 and Y9, to a and to b.
#define ADD_WEIGHTED(offset, a, b) \
	VMOVUPS     offset(SI), Y10; \
	VFMADD231PS Y10, Y8, a;      \
	VFMADD231PS Y10, Y9, b

#define CLEAR(a, b, c, d) VXORPS a, a, a; VXORPS b, b, b; VXORPS c, c, c; VXORPS d, d, d

#define STORE(to, a, b, c, d) VMOVUPS a, (to); VMOVUPS b, 32(to); VMOVUPS c, 64(to); VMOVUPS d, 96(to)

TEXT ·weightedSumsAVX2(SB), NOSPLIT, $0-48
	MOVQ weights+8(FP), DI
	MOVQ (DI), BX
	MOVQ 8(DI), CX
	MOVQ 24(DI), R9
	MOVQ rows_base+16(FP), SI
	MOVQ stride+40(FP), DX
	XORQ AX, AX
	CLEAR(Y0, Y1, Y2, Y3)
	CLEAR(Y4, Y5, Y6, Y7)

next:
	VBROADCASTSS (BX)(AX*4), Y8
	VBROADCASTSS (R9)(AX*4), Y9
	ADD_WEIGHTED(0, Y0, Y4)
	ADD_WEIGHTED(32, Y1, Y5)
	ADD_WEIGHTED(64, Y2, Y6)
	ADD_WEIGHTED(96, Y3, Y7)
	LEAQ         (SI)(DX*4), SI
	INCQ         AX
	CMPQ         AX, CX
	JL           next

	MOVQ out+0(FP), DI
	MOVQ (DI), BX
	MOVQ 24(DI), R9
	STORE(BX, Y0, Y1, Y2, Y3)
	STORE(R9, Y4, Y5, Y6, Y7)
	VZEROUPPER
	RET
