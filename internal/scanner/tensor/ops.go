package tensor

import "math"

// Lanes divides the length of every row that the functions of this file take.
const Lanes = 32

// Norm is a layer normalization.
type Norm struct{ Weight, Bias []float32 }

// AddAndApply adds residual to x, and then normalizes each row of x.
func (n *Norm) AddAndApply(x, residual []float32) {
	width := len(n.Weight)
	for at := 0; at < len(x); at += width {
		row := x[at:][:width]
		sum, squares := addAndSum(row, residual[at:][:width])
		mean := sum / float32(width)
		variance := max(squares/float32(width)-mean*mean, 1e-12)
		normalize(row, n.Weight, n.Bias[:width], mean, float32(1/math.Sqrt(float64(variance))))
	}
}

// GELU applies the activation, in its tanh form, to x.
func GELU(x []float32) { gelu(x) }

// Exponentiate is a softmax without its division: it replaces each x with exp(x - max), and returns their sum.
func Exponentiate(x []float32) float32 { return exponentiate(x) }

// WeightedSum sets out to the sum of rows, each times its weight. Row i starts at rows[i*stride].
func WeightedSum(out *[Lanes]float32, weights, rows []float32, stride int) {
	weightedSum(out, weights, rows[:(len(weights)-1)*stride+Lanes], stride)
}

// Dot returns the scalar product of a and b.
func Dot(a, b []float32) (sum float32) {
	for i, v := range b[:len(a)] {
		sum += a[i] * v
	}
	return sum
}
