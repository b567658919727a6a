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

// Softmax replaces each x with its exponential's share of the sum of all.
func Softmax(x []float32) { softmax(x) }

// ReLU replaces each negative x with 0.
func ReLU(x []float32) { relu(x) }

// Pair is two rows of one length. They are worked on together, since one alone leaves the processor waiting.
type Pair = [2][]float32

// WeightedSums sets Lanes values of each out to the sum of rows, each times its weight. Row i starts at
// rows[i*stride]. The weights may have any length but 0.
func WeightedSums(out, weights *Pair, rows []float32, stride int) {
	count := len(weights[0])
	_, _, _ = out[0][Lanes-1], out[1][Lanes-1], weights[1][count-1] // vector code checks no bounds
	weightedSums(out, weights, rows[:(count-1)*stride+Lanes], stride)
}

// Dot returns the scalar product of a and the start of b.
func Dot(a, b []float32) float32 { return dot(a, b[:len(a)]) }
