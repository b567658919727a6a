// The int8 product of four rows and 64 columns. plain.go says what it computes. Weights come from far memory, so each
// kernel asks ahead for those of the next 64 columns.

#include "textflag.h"

// ROW512 adds four inputs of one row, times the weights in Z16 to Z19, to that row's sums.
#define ROW512(inputs, a, b, c, d) \
	VPBROADCASTD inputs, Z20; \
	VPDPBUSD     Z20, Z16, a; \
	VPDPBUSD     Z20, Z17, b; \
	VPDPBUSD     Z20, Z18, c; \
	VPDPBUSD     Z20, Z19, d

#define CLEAR512(a, b, c, d) VPXORD a, a, a; VPXORD b, b, b; VPXORD c, c, c; VPXORD d, d, d

#define STORE512(at, a, b, c, d) \
	VMOVDQU32 a, (at+0)(DI);   \
	VMOVDQU32 b, (at+64)(DI);  \
	VMOVDQU32 c, (at+128)(DI); \
	VMOVDQU32 d, (at+192)(DI)

TEXT ·multiplyTileVNNI(SB), NOSPLIT, $0-64
	MOVQ tile+0(FP), DI
	MOVQ values_base+8(FP), SI
	MOVQ stride+32(FP), BX
	MOVQ weights_base+40(FP), DX
	MOVQ weights_len+48(FP), CX
	MOVQ CX, R9
	LEAQ (BX)(BX*2), R8
	CLEAR512(Z0, Z1, Z2, Z3)
	CLEAR512(Z4, Z5, Z6, Z7)
	CLEAR512(Z8, Z9, Z10, Z11)
	CLEAR512(Z12, Z13, Z14, Z15)

next:
	VMOVDQU32  (DX), Z16
	VMOVDQU32  64(DX), Z17
	VMOVDQU32  128(DX), Z18
	VMOVDQU32  192(DX), Z19
	PREFETCHT1 (DX)(R9*1)
	PREFETCHT1 64(DX)(R9*1)
	PREFETCHT1 128(DX)(R9*1)
	PREFETCHT1 192(DX)(R9*1)
	ROW512((SI), Z0, Z1, Z2, Z3)
	ROW512((SI)(BX*1), Z4, Z5, Z6, Z7)
	ROW512((SI)(BX*2), Z8, Z9, Z10, Z11)
	ROW512((SI)(R8*1), Z12, Z13, Z14, Z15)
	ADDQ      $4, SI
	ADDQ      $256, DX
	SUBQ      $256, CX
	JG        next

	STORE512(0, Z0, Z1, Z2, Z3)
	STORE512(256, Z4, Z5, Z6, Z7)
	STORE512(512, Z8, Z9, Z10, Z11)
	STORE512(768, Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET

// ROW256 is ROW512 for the 16 columns in Y8 and Y9. Y14 holds ones, to widen pairs of products.
#define ROW256(inputs, a, b) \
	VPBROADCASTD inputs, Y10;   \
	VPMADDUBSW   Y10, Y8, Y11;  \
	VPMADDUBSW   Y10, Y9, Y12;  \
	VPMADDWD     Y14, Y11, Y11; \
	VPMADDWD     Y14, Y12, Y12; \
	VPADDD       Y11, a, a;     \
	VPADDD       Y12, b, b

#define CLEAR256(a, b, c, d) VPXOR a, a, a; VPXOR b, b, b; VPXOR c, c, c; VPXOR d, d, d

#define STORE256(at, a, b) VMOVDQU a, (at+0)(DI)(R9*1); VMOVDQU b, (at+32)(DI)(R9*1)

TEXT ·multiplyTileAVX2(SB), NOSPLIT, $0-64
	MOVQ     tile+0(FP), DI
	MOVQ     stride+32(FP), BX
	LEAQ     (BX)(BX*2), R8
	VPCMPEQW Y14, Y14, Y14
	VPSRLW   $15, Y14, Y14
	XORQ     R9, R9 // the offset of these 16 columns, in a row of sums and in a group of weights

columns:
	MOVQ values_base+8(FP), SI
	MOVQ weights_base+40(FP), DX
	MOVQ weights_len+48(FP), CX
	LEAQ (CX)(R9*1), R10
	CLEAR256(Y0, Y1, Y2, Y3)
	CLEAR256(Y4, Y5, Y6, Y7)

next:
	VMOVDQU    (DX)(R9*1), Y8
	VMOVDQU    32(DX)(R9*1), Y9
	PREFETCHT1 (DX)(R10*1)
	ROW256((SI), Y0, Y1)
	ROW256((SI)(BX*1), Y2, Y3)
	ROW256((SI)(BX*2), Y4, Y5)
	ROW256((SI)(R8*1), Y6, Y7)
	ADDQ    $4, SI
	ADDQ    $256, DX
	SUBQ    $256, CX
	JG      next

	STORE256(0, Y0, Y1)
	STORE256(256, Y2, Y3)
	STORE256(512, Y4, Y5)
	STORE256(768, Y6, Y7)
	ADDQ $64, R9
	CMPQ R9, $256
	JL   columns
	VZEROUPPER
	RET

// RAISE raises y to the sum of three tokens' terms for the 16 filters at an offset.
#define RAISE(offset, y) \
	VMOVDQU offset(AX), Y8;           \
	VPADDW  (256+offset)(BX), Y8, Y8; \
	VPADDW  (512+offset)(DX), Y8, Y8; \
	VPMAXSW Y8, y, y

TEXT ·maxOfSpansAVX2(SB), NOSPLIT, $0-32
	MOVQ    out+0(FP), DI
	MOVQ    tokens_base+8(FP), SI
	MOVQ    tokens_len+16(FP), CX
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VMOVDQU 64(DI), Y2
	VMOVDQU 96(DI), Y3
	VMOVDQU 128(DI), Y4
	VMOVDQU 160(DI), Y5
	VMOVDQU 192(DI), Y6
	VMOVDQU 224(DI), Y7

next:
	MOVQ (SI), AX
	MOVQ 8(SI), BX
	MOVQ 16(SI), DX
	RAISE(0, Y0)
	RAISE(32, Y1)
	RAISE(64, Y2)
	RAISE(96, Y3)
	RAISE(128, Y4)
	RAISE(160, Y5)
	RAISE(192, Y6)
	RAISE(224, Y7)
	ADDQ $8, SI
	DECQ CX
	CMPQ CX, $2
	JG   next

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VMOVDQU Y5, 160(DI)
	VMOVDQU Y6, 192(DI)
	VMOVDQU Y7, 224(DI)
	VZEROUPPER
	RET
