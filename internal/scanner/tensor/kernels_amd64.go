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
	softmax = softmaxAVX2
	maxOfSpans = maxOfSpansAVX2
	weightedSums = weightedSumsAVX2
	relu = reluAVX2
	dot = dotAVX2
	widen = widenAVX2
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
func softmaxAVX2(x []float32)
func maxOfSpansAVX2(out *[Filters]int16, tokens []*terms)
func weightedSumsAVX2(out, weights *Pair, rows []float32, stride int)
func reluAVX2(x []float32)
func dotAVX2(a, b []float32) (sum float32)
func widenAVX2(out *[Filters]float32, values *[Filters]int16, scales, bias *[Filters]float32)
