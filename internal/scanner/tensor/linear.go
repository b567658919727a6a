// Package tensor is the arithmetic of the classifier: matrix products in int8 and float32, and the steps between
// them. Each has a plain version, and the costly ones have vector code for amd64 and arm64.
package tensor

import "slices"

// An int8 product is made in tiles of this size.
const (
	tileRows = 4
	// TileColumns divides the width of every Linear.
	TileColumns = 64
	// weightZero is the byte that stands for 0. Weights have seven bits, so that AVX2 can add two products in
	// 16 bits without saturating, and so that they read the same as signed and as unsigned bytes.
	weightZero = 64
)

// Rows is a matrix in int8. Row i is Values[i*Stride:], and stands for those values times Scales[i].
// Rows may overlap, which makes a product a convolution.
type Rows struct {
	Values []int8
	Stride int
	Scales []float32
	// Sums holds the sum of each row's values.
	Sums []int32

	// tile is working memory for Apply. As a local variable it would be allocated at each call.
	tile [tileRows * TileColumns]int32
}

// Quantize replaces r with the rows of x, which start at each stride. The width must be a multiple of 32.
func (r *Rows) Quantize(x []float32, width, stride int) {
	count := (len(x) - width + stride) / stride
	r.Stride = width
	r.Values = Resize(r.Values, count*width)
	r.Scales = Resize(r.Scales, count)
	r.Sums = Resize(r.Sums, count)
	for i := range count {
		row := x[i*stride:][:width]
		r.Scales[i] = max(maxAbs(row), 1e-10) / 127
		r.Sums[i] = round(r.Values[i*width:][:width], row, 1/r.Scales[i])
	}
}

// Linear is a layer that multiplies by a matrix and adds a bias.
type Linear struct {
	// Weights is laid out as [outputs/TileColumns][inputs/4][TileColumns][4].
	Weights []byte
	// Scales and Bias have a value for each output.
	Scales, Bias []float32
}

// Apply returns a row of outputs for each row of in, in out's memory if that is large enough.
func (l *Linear) Apply(out []float32, in *Rows) []float32 {
	count, outputs := len(in.Scales), len(l.Bias)
	inputs := len(l.Weights) / outputs
	out = Resize(out, count*outputs)
	// The last tile may have rows past the end, whose results are dropped.
	in.Values = slices.Grow(in.Values, tileRows*in.Stride)
	tile := &in.tile
	for column := 0; column < outputs; column += TileColumns {
		weights := l.Weights[column*inputs:][:TileColumns*inputs]
		scales, bias := (*[TileColumns]float32)(l.Scales[column:]), (*[TileColumns]float32)(l.Bias[column:])
		for first := 0; first < count; first += tileRows {
			values := in.Values[first*in.Stride : (first+tileRows-1)*in.Stride+inputs]
			multiplyTile(tile, values, in.Stride, weights)
			for row := first; row < min(first+tileRows, count); row++ {
				sums := (*[TileColumns]int32)(tile[(row-first)*TileColumns:])
				results := (*[TileColumns]float32)(out[row*outputs+column:])
				dequantize(results, sums, scales, bias, weightZero*in.Sums[row], in.Scales[row])
			}
		}
	}
	return out
}

// Resize returns a slice of n elements with any contents, in the memory of s if it is large enough.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
