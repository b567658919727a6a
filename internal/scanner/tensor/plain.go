package tensor

import (
	"math"
	"slices"
)

// The plain versions of the kernels. Vector code gives the same integers, and floats within rounding.

func multiplyTilePlain(tile *[tileRows * TileColumns]int32, values []int8, stride int, weights []byte) {
	clear(tile[:])
	for row := range tileRows {
		sums := (*[TileColumns]int32)(tile[row*TileColumns:])
		for k := 0; k < len(weights)/TileColumns; k += 4 {
			v, group := values[row*stride+k:][:4], (*[4 * TileColumns]byte)(weights[k*TileColumns:])
			a, b, c, d := int32(v[0]), int32(v[1]), int32(v[2]), int32(v[3])
			for i := range sums {
				sums[i] += a*int32(group[4*i]) + b*int32(group[4*i+1]) + c*int32(group[4*i+2]) + d*int32(group[4*i+3])
			}
		}
	}
}

func dequantizePlain(out *[TileColumns]float32, sums *[TileColumns]int32, scales, bias *[TileColumns]float32,
	offset int32, scale float32) {
	for i, sum := range sums {
		out[i] = float32(sum-offset)*scale*scales[i] + bias[i]
	}
}

func maxAbsPlain(x []float32) float32 {
	var most uint32 // the bits of positive floats sort as they do
	for _, v := range x {
		most = max(most, math.Float32bits(v)&^(1<<31))
	}
	return math.Float32frombits(most)
}

func roundPlain(out []int8, x []float32, factor float32) (sum int32) {
	for i, v := range x {
		out[i] = int8(math.RoundToEven(float64(v * factor)))
		sum += int32(out[i])
	}
	return sum
}

func addAndSumPlain(x, other []float32) (sum, squares float32) {
	for i := range x {
		x[i] += other[i]
		sum += x[i]
		squares += x[i] * x[i]
	}
	return sum, squares
}

func normalizePlain(x, weight, bias []float32, mean, factor float32) {
	for i, v := range x {
		x[i] = (v-mean)*factor*weight[i] + bias[i]
	}
}

func geluPlain(x []float32) {
	for i, v := range x {
		x[i] = v / (1 + exp(v*(-1.5957691-0.07135481*v*v)))
	}
}

func softmaxPlain(x []float32) {
	var sum float32
	most := slices.Max(x)
	for i, v := range x {
		x[i] = exp(v - most)
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

// exp is right to four digits, and several times faster than math.Exp. It splits x/ln 2 into a whole part,
// which goes into the exponent's bits, and a fraction, for which it has four terms of the Taylor series.
func exp(x float32) float32 {
	power := min(max(x*math.Log2E, -100), 100)
	whole := int32(power+128.5) - 128
	f := power - float32(whole)
	series := 1 + f*(0.6931472+f*(0.2402265+f*(0.05550411+f*0.009618129)))
	return math.Float32frombits(math.Float32bits(series) + uint32(whole<<23))
}

func maxOfSpansPlain(out *[Filters]int16, tokens []*terms) {
	for i := range len(tokens) - Span + 1 {
		first, second, third := &tokens[i][0], &tokens[i+1][1], &tokens[i+2][2]
		for f := range out {
			out[f] = max(out[f], first[f]+second[f]+third[f])
		}
	}
}

func widenPlain(out *[Filters]float32, values *[Filters]int16, scales, bias *[Filters]float32) {
	for f, v := range values {
		out[f] = float32(v)*scales[f] + bias[f]
	}
}

func weightedSumsPlain(out, weights *Pair, rows []float32, stride int) {
	for half := range out {
		sums := out[half][:Lanes]
		clear(sums)
		for i, weight := range weights[half] {
			for lane, v := range rows[i*stride:][:Lanes] {
				sums[lane] += weight * v
			}
		}
	}
}

func reluPlain(x []float32) {
	for i, v := range x {
		x[i] = max(v, 0)
	}
}

func dotPlain(a, b []float32) (sum float32) {
	for i, v := range b {
		sum += a[i] * v
	}
	return sum
}
