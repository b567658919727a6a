package tensor

// The kernels in use. They are chosen once, at start, for the processor.
var (
	multiplyTile = multiplyTilePlain
	dequantize   = dequantizePlain
	maxAbs       = maxAbsPlain
	round        = roundPlain
	addAndSum    = addAndSumPlain
	normalize    = normalizePlain
	gelu         = geluPlain
	softmax      = softmaxPlain
	maxOfSpans   = maxOfSpansPlain
	weightedSums = weightedSumsPlain
	relu         = reluPlain
	dot          = dotPlain
	widen        = widenPlain
)
