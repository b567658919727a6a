package tensor

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	multiplyTile = multiplyTileAVX2
	if cpu.X86.HasAVX512VNNI {
		multiplyTile = multiplyTileVNNI
	}
	dequantize = dequantizeAVX2
	maxAbs = maxAbsAVX2
	round = roundAVX2
	addAndSum = addAndSumAVX2
	normalize = normalizeAVX2
	gelu = geluAVX2
	exponentiate = exponentiateAVX2
	maxOfSpans = maxOfSpansAVX2
	weightedSum = weightedSumAVX2
}

func multiplyTileVNNI(tile *[tileRows * TileColumns]int32, values []int8, stride int, weights []byte)
func multiplyTileAVX2(tile *[tileRows * TileColumns]int32, values []int8, stride int, weights []byte)
func dequantizeAVX2(out *[TileColumns]float32, sums *[TileColumns]int32, scales, bias *[TileColumns]float32,
	offset int32, scale float32)
func maxAbsAVX2(x []float32) float32
func roundAVX2(out []int8, x []float32, factor float32) (sum int32)
func addAndSumAVX2(x, other []float32) (sum, squares float32)
func normalizeAVX2(x, weight, bias []float32, mean, factor float32)
func geluAVX2(x []float32)
func exponentiateAVX2(x []float32) (sum float32)
func maxOfSpansAVX2(out *[Filters]int16, tokens []*terms)
func weightedSumAVX2(out *[Lanes]float32, weights, rows []float32, stride int)
